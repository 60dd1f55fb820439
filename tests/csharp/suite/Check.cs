using System;
using Deadeye.Gameplay;

static class Check
{
    public static void True(bool claim, string what)
    {
        if (!claim) throw new Exception($"Not so: {what}");
    }

    public static void Equal<T>(T expected, T actual, string what = "") => True(Equals(expected, actual), $"{what} {actual} is {expected}");

    public static void Near(double expected, double actual, double within = 1e-5) =>
        True(Math.Abs(expected - actual) <= within, $"{actual} is within {within} of {expected}");

    public static void Near(Vec3 expected, Vec3 actual, double within = 1e-5) =>
        True((expected - actual).Length <= within, $"{actual} is within {within} of {expected}");

    /// <summary>It must throw just that type, with a message that has these words.</summary>
    public static T Throws<T>(Action action, string naming = "") where T : Exception
    {
        try
        {
            action();
        }
        catch (T error) when (error.GetType() == typeof(T))
        {
            True(error.Message.Contains(naming), $"'{error.Message}' names '{naming}'");
            return error;
        }
        throw new Exception($"No {typeof(T).Name} was thrown");
    }
}
