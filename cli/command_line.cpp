#include "cli/command_line.hpp"

#include <CLI/CLI.hpp>
#include <charconv>
#include <sstream>

#include "lab/text.hpp"

namespace deadeye::cli {
namespace {

double finite_number(const std::string& option, std::string_view text) {
    const std::optional<double> value = lab::parse_number(lab::trimmed(text));
    if (!value || !std::isfinite(*value))
        throw BadUsage(fmt::format("{}: {} is not a finite number", option, lab::in_quotes(text)));
    return *value;
}

std::vector<double> finite_numbers(const std::string& option, const std::string& text) {
    std::vector<double> values;
    for (const std::string& part : CLI::detail::split(text, ',')) values.push_back(finite_number(option, part));
    return values;
}

Simd simd_named(const std::string& name) {
    for (const Simd simd : {Simd::automatic, Simd::scalar, Simd::sse2, Simd::avx2, Simd::neon}) {
        if (name != to_string(simd)) continue;
        expect_usage(is_supported(simd), "--simd: this processor cannot run " + name + "; use auto");
        return simd == Simd::automatic ? best_simd() : simd;
    }
    throw BadUsage("--simd: " + lab::in_quotes(name) + " is not one of scalar, sse2, avx2, neon and auto");
}

}  // namespace

Invocation parse_command_line(std::vector<std::string> words) {
    CLI::App app("Deadeye: track, lead, fire and hit moving things in games.", "deadeye");
    app.footer(
        "Example:\n  deadeye replay match.csv --report match.html\n\nExit status: 0 done, 1 bad input, 2 bad usage.");
    app.require_subcommand(0, 1);
    Invocation invocation;
    std::string simd_name = "auto";
    bool shows_version = false;
    app.add_flag("--version", shows_version, "Print the version and the code path in use");
    const auto add_shared = [&](CLI::App& to) {
        Arguments(to).text("-o,--output", invocation.output_path, "FILE",
                           "Write the result to a file, and not to standard output");
        Arguments(to).text("--simd", simd_name, "PATH", "scalar, sse2, avx2, neon or auto; all give the same results");
    };
    add_shared(app);

    std::array commands{aim_command(),   spread_command(), path_command(), replay_command(),
                        track_command(), cast_command(),   run_command(),  selfcheck_command()};
    for (const std::unique_ptr<Command>& command : commands) {
        const Command::Help help = command->help();
        CLI::App& own = *app.add_subcommand(help.name, help.summary)->footer(help.details);
        Arguments arguments(own);
        command->declare(arguments);
        add_shared(own);
    }
    try {
        // CLI11 takes its words from the back.
        std::ranges::reverse(words);
        app.parse(words);
    } catch (const CLI::ParseError& error) {
        if (error.get_exit_code() != 0) throw BadUsage(error.what());
        std::ostringstream help;
        app.exit(error, help);
        invocation.text = help.str();
        return invocation;
    }

    invocation.simd = simd_named(simd_name);
    if (shows_version) {
        invocation.text = fmt::format("deadeye {} ({})\n", version(), to_string(invocation.simd));
        return invocation;
    }
    for (std::unique_ptr<Command>& command : commands) {
        if (!app.got_subcommand(command->help().name)) continue;
        invocation.command = std::move(command);
        return invocation;
    }
    invocation.text = app.help();
    invocation.lacks_command = true;
    return invocation;
}

void Arguments::file(const std::string& name, std::string& path, const std::string& help) {
    app_.add_option(name, path, help + "; - is standard input")->required()->type_name("");
}

void Arguments::flag(const std::string& name, bool& value, const std::string& help) {
    app_.add_flag(name, value, help);
}

void Arguments::text(const std::string& name, std::string& value, const std::string& kind, const std::string& help) {
    app_.add_option(name, value, help)->type_name(kind);
}

void Arguments::choice(const std::string& name, std::string& value, const std::vector<std::string>& choices,
                       const std::string& help) {
    app_.add_option(name, value, fmt::format("{}: {} (default {})", help, fmt::join(choices, ", "), value))
        ->type_name("NAME")
        ->transform(CLI::IsMember(choices, CLI::ignore_case).description(""));
}

void Arguments::number(const std::string& name, std::optional<double>& value, double low, double high,
                       const std::string& help) {
    const auto read = [=, &value](const std::string& given) {
        value = finite_number(name, given);
        expect_usage(*value >= low && *value <= high,
                     fmt::format("{}: {} is out of range; give {:g} to {:g}", name, given, low, high));
    };
    app_.add_option_function<std::string>(name, read, value ? fmt::format("{} (default {})", help, *value) : help)
        ->type_name("NUMBER");
}

void Arguments::whole(const std::string& name, std::uint64_t& value, std::uint64_t low, std::uint64_t high,
                      const std::string& help) {
    const auto read = [=, &value](const std::string& given) {
        const auto [end, error] = std::from_chars(given.data(), given.data() + given.size(), value);
        expect_usage(error == std::errc() && end == given.data() + given.size() && value >= low && value <= high,
                     fmt::format("{}: {} is not a whole number from {} to {}", name, lab::in_quotes(given), low, high));
    };
    app_.add_option_function<std::string>(name, read, fmt::format("{} (default {})", help, value))->type_name("N");
}

void Arguments::list(const std::string& name, std::vector<double>& values, const std::string& kind,
                     const std::string& help) {
    app_.add_option_function<std::string>(
            name, [=, &values](const std::string& given) { values = finite_numbers(name, given); }, help)
        ->type_name(kind);
}

void Arguments::vector(const std::string& name, std::vector<double>& parts, const std::string& help) {
    const auto read = [=, &parts](const std::string& given) {
        parts = finite_numbers(name, given);
        expect_usage(parts.size() == 2 || parts.size() == 3, name + ": give X,Y,Z, or X,Y in 2D");
    };
    app_.add_option_function<std::string>(name, read, help)->type_name("X,Y,Z");
}

void Arguments::table_options(lab::TableOptionTexts& texts, const std::string& group) {
    const auto add = [&](const std::string& name, std::string& text, const char* kind, const char* help) {
        const auto is_filled = [](const std::string& given) { return given.empty() ? "it needs a value" : ""; };
        return app_.add_option(texts.prefix + name, text, help)->type_name(kind)->group(group)->check(is_filled);
    };
    add("columns", texts.columns, "OURS=THEIRS,...", "The file's names for columns, as in t=Clock,x=East")->join(',');
    add("header", texts.header, "NAME,...", "The columns of a file that has no header; _ passes over one");
    add("time-unit", texts.time_unit, "UNIT", "What times count: s, ms, us or ns");
    add("frame-rate", texts.frame_rate, "HZ", "Frames a second, for a time that counts frames or ticks");
}

}  // namespace deadeye::cli
