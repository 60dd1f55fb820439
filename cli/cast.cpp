#include "cli/command.hpp"
#include "cli/support/level.hpp"

namespace deadeye::cli {
namespace {

class CastCommand : public Command {
public:
    [[nodiscard]] Help help() const override {
        return {"cast", "Find where rays or spheres first meet a level",
                "Columns: from_x,from_y,from_z,to_x,to_y,to_z, and optionally radius.\n\n"
                "Example:\n  deadeye cast scenarios/yard.obj rays.csv"};
    }

    void declare(Arguments& arguments) override {
        arguments.file("LEVEL", level_path_, "A Wavefront OBJ or glTF file");
        arguments.file("RAYS", rays_path_, "One ray a row");
        arguments.table_options(table_options_);
    }

    void run(Output& output, Simd /*simd*/) override {
        expect_usage(level_path_ != "-" || rays_path_ != "-", "only one of LEVEL and RAYS can be standard input");
        expect_usage(!rays_path_.ends_with(".obj"), "the LEVEL comes first, and then the RAYS");
        lab::Table rays(open_table(rays_path_, table_options_));
        const lab::Table::Column3 from = rays.required_vector("from_");
        const lab::Table::Column3 to = rays.required_vector("to_");
        const lab::Table::Column radius = rays.optional("radius");
        rays.open();
        if (rays.has(from[2]) != rays.has(to[2])) rays.fail("give both from_z and to_z, or neither");
        expect_no_error(rays.error());

        MaterialNames materials;
        Result<Scene> scene = Scene::create({.max_colliders = 1, .max_parts = 0, .history = 0});
        expect_ok(scene->add_mesh(read_level(level_path_, materials).mesh).status, level_path_);

        output.write("status,fraction,x,y,z,normal_x,normal_y,normal_z,material\n");
        while (rays.next()) {
            const Cast cast{.from = rays.vector(from), .to = rays.vector(to), .radius = rays.number(radius, 0)};
            expect_no_error(rays.error());
            const Result<Contact> contact = scene->cast(cast);
            if (contact)
                output.row("hit", contact->entry, contact->point, contact->normal, materials[contact->material]);
            else if (contact.status == Status::no_contact)
                output.write("miss,,,,,,,,\n");
            else if (contact.status == Status::bad_radius)
                rays.fail(radius, describe(contact.status));
            else
                rays.fail(describe(contact.status));
        }
        expect_no_error(rays.error());
    }

private:
    std::string level_path_;
    std::string rays_path_;
    lab::TableOptionTexts table_options_;
};

}  // namespace

std::unique_ptr<Command> cast_command() { return std::make_unique<CastCommand>(); }

}  // namespace deadeye::cli
