"""Each C++ sample in the manual prints what its page says that it does."""

import os
import subprocess
import sys
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("DEADEYE_BUILD", ROOT / "build"))
sys.path.insert(0, str(ROOT / "scripts"))

from samples import END_OF_SAMPLE, manual_pages, samples_of  # noqa: E402


class Samples(unittest.TestCase):
    maxDiff = None

    def test_each_prints_its_output_block_or_else_nothing(self) -> None:
        samples = [sample for page in manual_pages() for sample in samples_of(page, "cpp")]
        printed = subprocess.run([BUILD / "examples/manual"], stdout=subprocess.PIPE, text=True, check=True).stdout
        outputs = printed.removesuffix(END_OF_SAMPLE).split(END_OF_SAMPLE)
        for sample, output in zip(samples, outputs, strict=True):
            with self.subTest(f"{sample.page.relative_to(ROOT)}:{sample.line}"):
                self.assertEqual(sample.output, output)

    def test_every_output_block_belongs_to_a_sample(self) -> None:
        for page in manual_pages():
            claimed = [sample.output for sample in samples_of(page, "cpp") if sample.output]
            self.assertEqual([block.code for block in samples_of(page, "output")], claimed, page)


if __name__ == "__main__":
    unittest.main()
