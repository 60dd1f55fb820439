#include <cstdio>

#include "cli/command_line.hpp"

namespace deadeye::cli {
namespace {

enum ExitStatus : std::uint8_t { exit_done = 0, exit_bad_input = 1, exit_bad_usage = 2 };

ExitStatus carry_out(const Invocation& invocation) {
    if (!invocation.command) {
        std::fputs(invocation.text.c_str(), invocation.lacks_command ? stderr : stdout);
        return invocation.lacks_command ? exit_bad_usage : exit_done;
    }
    Output output(invocation.output_path);
    invocation.command->run(output, invocation.simd);
    output.commit();
    return exit_done;
}

}  // namespace
}  // namespace deadeye::cli

int main(int argc, char** argv) {
    using namespace deadeye::cli;
    try {
        return carry_out(parse_command_line({argv + std::min(argc, 1), argv + argc}));
    } catch (const PipeClosed&) {
        return exit_done;
    } catch (const BadUsage& error) {
        std::fprintf(stderr, "deadeye: %s\nRun with --help to see the options.\n", error.what());
        return exit_bad_usage;
    } catch (const std::bad_alloc&) {
        std::fputs("deadeye: out of memory; split the input into smaller files\n", stderr);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "deadeye: %s\n", error.what());
    }
    return exit_bad_input;
}
