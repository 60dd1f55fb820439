"""The demo's shooter plays itself, as a host and a client in two processes on loopback."""

import re
import subprocess
import threading
import unittest

import engine

TALLY = re.compile(r"Confirmed hits: (\d+)\. Explosions: (\d+)\.")


class Shooter(unittest.TestCase):
    def start(self, *arguments):
        # In real time, as with --fixed-fps each process's clock would run at a speed of its own.
        line = [engine.GODOT, "--headless", "--path", engine.project("bindings/godot/demo"), "shooter/shooter.tscn"]
        game = self.enterContext(subprocess.Popen(
            [*line, "--", "--autoplay", "--lag=40", *arguments], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True,
            env=engine.environment()))
        watchdog = threading.Timer(120, game.kill)
        watchdog.start()
        self.addCleanup(watchdog.cancel)
        self.addCleanup(game.kill)
        return game

    def test_a_host_and_a_client_play(self):
        # The host ends when its client leaves.
        host = self.start("--host", "--bind=127.0.0.1", "--port=0", "--seconds=90")
        opening = ""
        while not (hosting := re.search(r"Hosting on port (\d+)", opening)):
            line = host.stdout.readline()
            self.assertTrue(line, opening)
            opening += line
        client = self.start("--join=127.0.0.1", f"--port={hosting[1]}", "--seconds=10")

        for game, log in (client, client.stdout.read()), (host, opening + host.stdout.read()):
            self.assertEqual(game.wait(), 0, log)
            self.assertEqual(engine.complaints(log), [], log)
            self.assertRegex(log, TALLY)
            hits, explosions = map(int, TALLY.search(log).groups())
            self.assertGreaterEqual(hits, 5, log)
            self.assertGreaterEqual(explosions, 3, log)

    def test_it_is_played_with_keys_and_mouse(self):
        log = engine.run(engine.project("bindings/godot/demo"), "--fixed-fps", 60, "--script",
                         engine.ROOT / "tests/godot/drivers/shooter_play.gd", "--", "--bind=127.0.0.1", "--port=0", on_a_screen=True)
        self.assertEqual([line for line in engine.complaints(log) if "V-Sync" not in line], [], log)
        self.assertIn("play ended", log)
