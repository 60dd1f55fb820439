// Prints a line for each public member of an assembly, with its types, parameter names and defaults.
using System;
using System.Globalization;
using System.Linq;
using System.Reflection;

static class ListCSharp
{
    const BindingFlags Public = BindingFlags.Public | BindingFlags.Instance | BindingFlags.Static | BindingFlags.DeclaredOnly;

    static string Text(object value) => value == null ? "null" : Convert.ToString(value, CultureInfo.InvariantCulture);

    static string Describe(ParameterInfo parameter) =>
        (parameter.IsOut ? "out " : "") + parameter.ParameterType + " " + parameter.Name +
        (parameter.HasDefaultValue ? " = " + Text(parameter.RawDefaultValue) : "");

    static string Describe(MemberInfo member)
    {
        if (member is FieldInfo field)
        {
            // A version is meant to rise.
            bool hasValue = field.IsLiteral && !field.Name.EndsWith("Version");
            return field.FieldType + " " + field.Name + (hasValue ? " = " + Text(field.GetRawConstantValue()) : "");
        }
        var method = (MethodBase)member;
        string result = method is MethodInfo info ? (method.IsStatic ? "static " : "") + info.ReturnType + " " : "";
        return result + method.Name + "(" + string.Join(", ", method.GetParameters().Select(Describe)) + ")";
    }

    static void Main(string[] arguments)
    {
        foreach (Type type in Assembly.LoadFrom(arguments[0]).GetExportedTypes())
        {
            // Those of delegates and of fixed buffers are the compiler's own.
            if (type.Name.Contains("<")) continue;
            var members = type.GetMembers(Public).Where(member => member is FieldInfo || member is MethodBase);
            if (type.IsSubclassOf(typeof(Delegate))) members = type.GetMember("Invoke");
            foreach (MemberInfo member in members)
                Console.WriteLine((type + ": " + Describe(member)).Replace("System.", "").Replace("Deadeye.", ""));
        }
    }
}
