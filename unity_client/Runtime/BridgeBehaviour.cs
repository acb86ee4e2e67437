using System;
using UnityEngine;
using VRBridge.Core;

namespace VRBridge
{
    /// <summary>
    /// A component that uses a connection. Unity disables every component before a domain reload and enables it after,
    /// so everything is made in OnEnable and undone in OnDisable.
    /// </summary>
    public abstract class BridgeBehaviour : MonoBehaviour
    {
        [Tooltip("Leave it empty to share the project's usual connection.")]
        public Connection connection;

        /// <summary>The connection in use, while this is enabled.</summary>
        [field: NonSerialized]
        public Connection Joined { get; private set; }

        /// <summary>Null while this is disabled.</summary>
        public Session Session => Joined is null ? null : Joined.Session;

        protected virtual void OnEnable()
        {
            Joined = connection != null ? connection : Connection.Usual;
            Joined.Join().Received += Deliver;
        }

        protected virtual void OnDisable()
        {
            if (Joined is null) return;
            Session.Received -= Deliver;
            Joined.Leave();
            Joined = null;
        }

        protected virtual void Update()
        {
            if (Joined is null)
            {
                Debug.LogError($"{GetType().Name}.OnEnable must be an override that calls base.OnEnable().", this);
                enabled = false;
            }
            else Joined.Pump();
        }

        /// <summary>Gets every message but poses, on the main thread.</summary>
        protected virtual void Hear(Wire.ServerMessage message) { }

        // One listener's mistake must not keep a message from the others, and one may disable another.
        void Deliver(Wire.ServerMessage message)
        {
            try
            {
                if (Session != null) Hear(message);
            }
            catch (Exception error)
            {
                Debug.LogException(error, this);
            }
        }
    }
}
