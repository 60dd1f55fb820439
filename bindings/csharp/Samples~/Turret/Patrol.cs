using UnityEngine;

namespace DeadeyeSamples
{
    /// <summary>Walks to and fro, to be shot at.</summary>
    public sealed class Patrol : MonoBehaviour
    {
        [SerializeField, Tooltip("From where it starts to where it turns back.")]
        private Vector3 route = new Vector3(30, 0, 0);
        [SerializeField, Tooltip("Metres a second.")]
        private float speed = 4;

        private Vector3 start;
        private float walked;

        private void Awake()
        {
            start = transform.position;
        }

        private void FixedUpdate()
        {
            walked += speed * Time.fixedDeltaTime;
            transform.position = start + route.normalized * Mathf.PingPong(walked, route.magnitude);
        }
    }
}
