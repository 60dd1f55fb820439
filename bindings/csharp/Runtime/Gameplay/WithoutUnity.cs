// Outside Unity, the attributes that it looks for mean nothing, and these take their places.
#if !UNITY_5_3_OR_NEWER
using System;

namespace Deadeye.Gameplay
{
    internal sealed class SerializeField : Attribute { }

    internal sealed class TooltipAttribute : Attribute
    {
        public TooltipAttribute(string text) { }
    }

    internal sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type type) { }
    }
}
#endif
