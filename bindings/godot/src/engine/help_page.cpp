// The editor makes each page's outline from ClassDB. It takes only the descriptions from here, and matches them by
// name.

#include "engine/class_record.hpp"

namespace deadeye::godot {
namespace {

std::string element(const std::string& tag, const std::string& attributes, const std::string& contents) {
    return "<" + tag + attributes + ">" + contents + "</" + tag + ">\n";
}

std::string attribute(const char* name, const std::string& value) {
    return std::string(" ") + name + "=\"" + value + "\"";
}

std::string escaped(const std::string& text) { return Variant(text).call("xml_escape"_name).text(); }

std::string type_attribute(const TypeInfo& info) {
    if (info.type == GDEXTENSION_VARIANT_TYPE_OBJECT) return attribute("type", info.class_name);
    if (info.type == GDEXTENSION_VARIANT_TYPE_ARRAY) return attribute("type", info.class_name + "[]");
    if (info.type == GDEXTENSION_VARIANT_TYPE_NIL) return attribute("type", "Variant");
    const Variant name = Variant::construct(GDEXTENSION_VARIANT_TYPE_STRING);
    api.variant_get_type_name(info.type, name.contents(GDEXTENSION_VARIANT_TYPE_STRING));
    return attribute("type", name.text());
}

std::string callable_entry(const char* tag, const std::string& name, const std::vector<Parameter>& parameters,
                           const std::string& doc) {
    std::string contents;
    for (const Parameter& parameter : parameters)
        contents += "<param" + attribute("name", parameter.name) + type_attribute(parameter.type) + "/>\n";
    return element(tag, attribute("name", name), contents + element("description", "", escaped(doc)));
}

std::string constant_entries(const EnumInfo& info) {
    std::string entries;
    for (std::size_t i = 0; i < info.values.size(); ++i) {
        const std::string attributes = attribute("name", info.values[i].constant) +
                                       attribute("value", std::to_string(i)) + attribute("enum", info.name);
        entries += element("constant", attributes, escaped(info.values[i].doc));
    }
    return entries;
}

}  // namespace

std::string help_page(const ClassRecord& record) {
    std::string methods;
    for (const MethodRecord& method : record.methods) {
        if (method.doc.empty()) continue;
        const char* const note =
            "\nIt takes no further arguments. It is marked [code]vararg[/code] only so that it can tell when a node "
            "has been freed.";
        methods +=
            callable_entry("method", method.name, method.parameters, method.doc + (method.is_vararg() ? note : ""));
    }
    std::string members;
    for (const PropertyRecord& property : record.properties)
        members +=
            element("member", attribute("name", property.name) + type_attribute(property.type), escaped(property.doc));
    std::string signals;
    for (const SignalRecord& signal : record.signals)
        signals += callable_entry("signal", signal.name, signal.parameters, signal.doc);
    std::string constants;
    for (const EnumInfo* info : record.enums) constants += constant_entries(*info);

    const std::string contents = element("brief_description", "", escaped(record.summary)) +
                                 element("description", "", escaped(record.doc)) + element("methods", "", methods) +
                                 element("members", "", members) + element("signals", "", signals) +
                                 element("constants", "", constants);
    const std::string attributes = attribute("name", record.name) + attribute("inherits", record.parent);
    return record.filled_in("<?xml version=\"1.0\" encoding=\"UTF-8\" ?>\n" + element("class", attributes, contents));
}

}  // namespace deadeye::godot
