#if UNITY_5_3_OR_NEWER
using UnityEngine;

namespace Deadeye.Gameplay
{
    // Gravity is passed in so that the package needs neither of the physics modules. These read `Time.fixedDeltaTime`,
    // so call them on the main thread, and not in a field initialiser.
    public partial struct Flight
    {
        /// <summary>As a <c>Rigidbody</c> flies, given <c>Physics.gravity</c> and its linear damping, or drag.</summary>
        public static Flight OfRigidbody(Vector3 gravity, double damping = 0) { return Stepped(Engine.Unity, gravity, damping); }

        /// <summary>As a <c>Rigidbody2D</c> flies, given <c>Physics2D.gravity</c> times its gravity scale.</summary>
        public static Flight OfRigidbody2D(Vector2 gravity, double damping = 0) { return Stepped(Engine.Box2d2, gravity, damping); }

        private static Flight Stepped(Engine engine, Vec3 gravity, double damping)
        {
            Flight flight = Default;
            flight.Engine = engine;
            flight.Gravity = gravity;
            flight.Damping = damping;
            flight.TickRate = 1.0 / Time.fixedDeltaTime;
            return flight;
        }
    }
}
#endif
