// A script is not held to a property's range as the inspector is, so each setter checks it here.

#include <cmath>
#include <numbers>

#include "engine/class_record.hpp"

namespace deadeye::godot {
namespace {

bool is_finite_value(const Variant& value) {
    switch (value.type()) {
        case GDEXTENSION_VARIANT_TYPE_FLOAT: return std::isfinite(value.as<double>());
        case GDEXTENSION_VARIANT_TYPE_VECTOR2:
        case GDEXTENSION_VARIANT_TYPE_VECTOR3:
        case GDEXTENSION_VARIANT_TYPE_TRANSFORM3D: return value.call("is_finite"_name).is_true();
        case GDEXTENSION_VARIANT_TYPE_PACKED_VECTOR2_ARRAY:
            return std::ranges::all_of(value.as<std::vector<Vec2>>(), is_finite_vector<Vec2>);
        default: return true;
    }
}

std::optional<std::string> objection_to_range(const PropertyRecord& property, double value) {
    const std::string& range = property.hint.text;
    const auto has = [&](const char* word) { return range.find(word) != std::string::npos; };
    const Variant ends = Variant(range).call("split"_name, ",");
    const auto least = ends[0].call("to_float"_name).as<double>();
    const auto most = ends[1].call("to_float"_name).as<double>();

    const bool is_in_degrees = has("radians_as_degrees");
    const double shown = is_in_degrees ? value * 180 / std::numbers::pi : value;
    // The inspector's own conversion of an end may land a rounding past it.
    const double slack = is_in_degrees ? 1e-4 : 0;
    const std::string unit = is_in_degrees ? " degrees, given in radians" : "";
    if (shown < least - slack && !has("or_less")) return "must be at least " + ends[0].text() + unit;
    if (shown > most + slack && !has("or_greater")) return "must be at most " + ends[1].text() + unit;

    // The core counts in 32 bits at most.
    constexpr double largest_count = 0x7FFFFFFF;
    if (property.type.type == GDEXTENSION_VARIANT_TYPE_INT && value > largest_count) return "must fit in 31 bits";
    return std::nullopt;
}

}  // namespace

std::optional<std::string> objection_to(const PropertyRecord& property, const Variant& value) {
    if (!is_finite_value(value)) return "must be finite";
    if (property.hint.kind == Hint::Kind::range) return objection_to_range(property, value.as<double>());
    if (property.hint.kind == Hint::Kind::enumeration) {
        const std::int64_t last = std::ranges::count(property.hint.text, ',');
        const auto choice = value.as<std::int64_t>();
        if (choice < 0 || choice > last) return "must be one of " + property.type.class_name;
    }
    return std::nullopt;
}

}  // namespace deadeye::godot
