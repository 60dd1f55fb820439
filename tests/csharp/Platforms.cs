using System;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;

/// <summary>Usage: Platforms.exe ASSEMBLY. Prints every name by which that build of the package looks for the native library.</summary>
static class Platforms
{
    static void Main(string[] arguments)
    {
        const BindingFlags Static = BindingFlags.Static | BindingFlags.Public | BindingFlags.NonPublic;
        Assembly assembly = Assembly.LoadFrom(arguments[0]);
        var imported = assembly.GetTypes().SelectMany(type => type.GetMethods(Static))
            .SelectMany(method => method.GetCustomAttributes<DllImportAttribute>()).Select(import => import.Value);
        var constant = (string)assembly.GetType("Deadeye.Native").GetField("Library").GetRawConstantValue();
        Console.WriteLine(string.Join(" ", imported.Append(constant).Distinct()));
    }
}
