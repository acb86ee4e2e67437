using System;
using System.Collections.Generic;
using System.Net;
using System.Threading;
using System.Threading.Tasks;
using UnityEngine;
using VRBridge.Core;

namespace VRBridge
{
    /// <summary>
    /// One server, shared by the components that name this asset. It is open while any of them is enabled.
    /// </summary>
    [CreateAssetMenu(menuName = "VR Bridge/Connection", fileName = "Connection")]
    public sealed class Connection : ScriptableObject
    {
        /// <summary>Components that name no connection share the asset of this name in a Resources folder.</summary>
        internal const string UsualName = "VR Bridge Connection";

        internal static readonly List<Connection> Open = new List<Connection>();
        static Connection usual;

        [Tooltip("The server's port. Until this device is paired with another machine, the server is on this one.")]
        [Range(1, 65535)]
        public int port = Wire.Protocol.DefaultPort;

        [Tooltip("Ask the local network for the server when pairing by a code, and when its address has changed.")]
        public bool searchNetwork = true;

        // None of this may outlive a domain reload, and Unity would otherwise keep private fields across one.
        [NonSerialized] int users, updatedIn;
        [NonSerialized] ServerAddress saved;
        [NonSerialized] Task<ServerAddress> pairing;
        [NonSerialized] string invited;
        [NonSerialized] CancellationTokenSource closing;

        /// <summary>Null while no component uses this connection.</summary>
        [field: NonSerialized]
        public Session Session { get; private set; }

        public bool IsPairing => pairing != null;

        /// <summary>Whether there is no server to try until <see cref="Pair"/> is called.</summary>
        public bool NeedsPairing => Session != null && !IsPairing && (Session.Link == null || Session.Link.IsUnpaired);

        internal static Connection Usual
        {
            get
            {
                var asset = Resources.Load<Connection>(UsualName);
                if (asset != null) return asset;
                if (usual != null) return usual;
                usual = CreateInstance<Connection>();
                usual.name = UsualName; // so that a pairing is kept when the project gets the asset
                usual.hideFlags = HideFlags.DontUnloadUnusedAsset;
                return usual;
            }
        }

        IPAddress Search => searchNetwork ? IPAddress.Broadcast : null;

        string SavedKey => "vr-bridge.pairing." + name;

        /// <summary>
        /// Pairs by a link or a short code, in place of any that is being tried, and remembers it. A refusal arrives as
        /// an `error` message.
        /// </summary>
        public void Pair(string invitation)
        {
            if (Session == null || (IsPairing && invitation == invited)) return;
            closing.Cancel();
            (closing, invited) = (new CancellationTokenSource(), invitation);
            (string device, int where, IPAddress search, CancellationToken cancel) =
                (SystemInfo.deviceModel, port, Search, closing.Token);
            pairing = Task.Run(() => Pairing.Pair(invitation, device, where, search, cancel));
        }

        /// <summary>Forgets the paired server. A computer goes back to its own.</summary>
        public void Unpair() => Adopt(null);

        internal Session Join()
        {
            if (users++ > 0) return Session;
            (Session, closing, updatedIn) = (new Session(), new CancellationTokenSource(), -1);
            saved = ServerAddress.Load(PlayerPrefs.GetString(SavedKey, ""));
            Connect();
            Open.Add(this);
            Application.onBeforeRender += Pump; // in case each user has an Update of its own, which hides ours
            return Session;
        }

        internal void Leave()
        {
            if (--users > 0) return;
            Open.Remove(this);
            Application.onBeforeRender -= Pump;
            closing.Cancel();
            Session.Dispose();
            (Session, pairing) = (null, null);
        }

        /// <summary>Updates the session, once in a frame however many call it.</summary>
        internal void Pump()
        {
            if (updatedIn == Time.frameCount) return;
            updatedIn = Time.frameCount;
            if (pairing?.IsCompleted == true) FinishPairing();
            if (Session == null) return; // a listener has closed it
            if (saved != null && Session.Link.Address != saved) Save(Session.Link.Address);
            Session.IsPairing = IsPairing;
            Session.Update(Clock.Local);
        }

        void FinishPairing()
        {
            Task<ServerAddress> finished = pairing;
            pairing = null;
            if (finished.Exception == null) Adopt(finished.Result);
            else Session.Receive(new Wire.Error { text = finished.Exception.GetBaseException().Message }, 0);
        }

        void Adopt(ServerAddress address)
        {
            Save(address);
            if (Session != null) Connect();
        }

        void Save(ServerAddress address)
        {
            saved = address;
            PlayerPrefs.SetString(SavedKey, address?.Save() ?? "");
            PlayerPrefs.Save();
        }

        void Connect()
        {
            ServerAddress address = saved ?? (Application.isMobilePlatform ? null : ServerAddress.Local(port));
            string tab = $"unity {(Application.isEditor ? "editor" : "player")} {name}";
            Session.Connect(address == null ? null : new Link(address, search: Search, tab: tab));
        }
    }
}
