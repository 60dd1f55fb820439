using System;
using System.Linq;
using System.Reflection;

/// <summary>Marks a class whose public static methods are tests.</summary>
sealed class TestsAttribute : Attribute { }

static class Runner
{
    static int Main()
    {
        var tests = typeof(Runner).Assembly.GetTypes().Where(type => type.IsDefined(typeof(TestsAttribute)))
            .SelectMany(type => type.GetMethods(BindingFlags.Public | BindingFlags.Static)).ToList();
        int failed = 0;
        foreach (MethodInfo test in tests)
        {
            try
            {
                test.Invoke(null, null);
            }
            catch (TargetInvocationException thrown)
            {
                Console.WriteLine($"FAILED {test.DeclaringType.Name}.{test.Name}: {thrown.InnerException}\n");
                failed++;
            }
        }
        Console.WriteLine($"{tests.Count - failed} of {tests.Count} C# tests passed");
        return failed == 0 && tests.Count > 0 ? 0 : 1;
    }
}
