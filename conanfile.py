"""The Conan 2 recipe for the static library. `make test-conan` tries it."""

import re
from pathlib import Path

from conan import ConanFile
from conan.tools.build import check_min_cppstd, stdcpp_library
from conan.tools.cmake import CMake, CMakeToolchain, cmake_layout
from conan.tools.files import copy, rmdir


class Deadeye(ConanFile):
    name = "deadeye"
    description = "Shooting at moving things in games"
    license = "MIT"
    topics = ("games", "ballistics", "netcode")
    package_type = "static-library"
    settings = "os", "arch", "compiler", "build_type"
    exports_sources = "CMakeLists.txt", "LICENSE", "cmake/*", "include/*", "src/*"

    def set_version(self):
        self.version = re.search(r"project\(deadeye VERSION (\S+)", Path(self.recipe_folder, "CMakeLists.txt").read_text())[1]

    def validate(self):
        check_min_cppstd(self, 20)

    def layout(self):
        cmake_layout(self)

    def generate(self):
        toolchain = CMakeToolchain(self)
        toolchain.cache_variables.update(DEADEYE_BUILD_CLI=False, DEADEYE_BUILD_SHARED=False)
        toolchain.user_presets_path = False
        toolchain.generate()

    def build(self):
        cmake = CMake(self)
        cmake.configure()
        cmake.build()

    def package(self):
        CMake(self).install()
        copy(self, "LICENSE", self.source_folder, str(Path(self.package_folder, "licenses")))
        # Conan writes its own files for finding the package.
        for folder in "lib/cmake", "lib/pkgconfig", "share":
            rmdir(self, str(Path(self.package_folder, folder)))

    def package_info(self):
        self.cpp_info.libs = ["deadeye"]
        self.cpp_info.set_property("cmake_target_name", "deadeye::deadeye")
        # A caller of the C API may link with its C compiler.
        if runtime := stdcpp_library(self):
            self.cpp_info.system_libs.append(runtime)
        if self.settings.os in ("Linux", "FreeBSD", "Android"):
            self.cpp_info.system_libs.append("m")
