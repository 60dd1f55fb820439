#include "cli/command.hpp"

namespace deadeye::cli {
namespace {

class SelfcheckCommand : public Command {
public:
    [[nodiscard]] Help help() const override {
        return {"selfcheck", "Check that this build computes the same bits as every other",
                "Example:\n  deadeye selfcheck --simd scalar"};
    }

    void declare(Arguments& /*arguments*/) override {}

    void run(Output& output, Simd simd) override {
        const Selfcheck report = selfcheck(simd);
        std::string differing;
        for (const ModuleCheck& module : report.modules) {
            output.write(fmt::format("{} {:016x}\n", module.name, module.hash));
            if (module.hash != module.pinned) differing += std::string(" ") + module.name;
        }
        if (report) return;
        output.commit();
        expect_ok(report.status, "selfcheck" + differing);
    }
};

}  // namespace

std::unique_ptr<Command> selfcheck_command() { return std::make_unique<SelfcheckCommand>(); }

}  // namespace deadeye::cli
