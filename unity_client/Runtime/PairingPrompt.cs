using System;
using System.Linq;
using UnityEngine;
using VRBridge.Core;

namespace VRBridge
{
    /// <summary>
    /// Pairs this device with a server on another machine: by a `vrbridge://` link that opens the app, by a code, for
    /// which a phone shows its keyboard, or by either after `--pair` on a computer's command line. Once it is paired,
    /// it connects by itself. Any web page or app can open a link, so one to another server waits for her yes.
    /// </summary>
    [AddComponentMenu("VR Bridge/Pairing Prompt")]
    public sealed class PairingPrompt : BridgeBehaviour
    {
        const double Rest = 5; // s between keyboards, in which to read why the last code failed
        const double Lost = 30; // s without the paired server, after which a phone offers to pair with another
        const double Lapse = 60; // s that a link waits for her answer

        // What started the app is still there when the next scene loads.
        static string obeyed;
        static bool started;

        [NonSerialized] TouchScreenKeyboard keyboard;
        [NonSerialized] double restUntil, offerAt;
        [NonSerialized] (string link, ServerAddress server, double until) waiting;

        /// <summary>Takes a link or a code, for a text field of your own.</summary>
        public void Pair(string invitation) => Joined.Pair(invitation);

        /// <summary>Says yes to `Session.Question`, for a button of your own.</summary>
        public void Accept()
        {
            string link = waiting.link;
            Decline();
            if (link != null) Pair(link);
        }

        /// <summary>Says no to it, and keeps the present server.</summary>
        public void Decline()
        {
            if (waiting.link == null) return;
            PutKeyboardAway();
            (waiting, Session.Question, restUntil) = (default, null, Clock.Local + Rest);
        }

        protected override void OnEnable()
        {
            base.OnEnable();
            useGUILayout = false; // it would allocate in every frame
            AskForLocalNetwork();
            offerAt = Clock.Local + Lost;
            Application.deepLinkActivated += Open;
            if (Application.absoluteURL != obeyed) Open(Application.absoluteURL);
            string given = string.Join(" ", Environment.GetCommandLineArgs().SkipWhile(word => word != "--pair").Skip(1)
                .TakeWhile(word => !word.StartsWith("-", StringComparison.Ordinal)));
            if (given != "" && !started) Pair(given);
            started = true;
        }

        protected override void OnDisable()
        {
            Application.deepLinkActivated -= Open;
            Decline();
            base.OnDisable();
        }

        void LateUpdate()
        {
            if (Session.Link?.IsConnected == true) offerAt = double.PositiveInfinity; // never in the middle of a dance
            if (waiting.link != null) AskAboutLink(Clock.Local);
            else AskForCode(Clock.Local);
        }

        // It takes a typed word, as a phone in a viewer is tapped by accident all the time.
        void AskAboutLink(double now)
        {
            TouchScreenKeyboard.Status? status = keyboard?.status;
            bool done = status == TouchScreenKeyboard.Status.Done;
            if (done && keyboard.text.Trim().ToLowerInvariant() == "yes") Accept();
            else if (done || status == TouchScreenKeyboard.Status.Canceled || now > waiting.until) Decline();
            else if (status != TouchScreenKeyboard.Status.Visible && now >= restUntil)
            {
                restUntil = now + Rest; // it can lose the focus while the link is still bringing the app forward
                ShowKeyboard($"Type yes to pair with {waiting.server}");
            }
        }

        void AskForCode(double now)
        {
            // A link has come, or the server is back.
            if (Joined.IsPairing || Session.Link?.IsConnected == true) PutKeyboardAway();
            if (keyboard != null && keyboard.status != TouchScreenKeyboard.Status.Visible)
            {
                if (keyboard.status == TouchScreenKeyboard.Status.Done && keyboard.text != "") Pair(keyboard.text);
                keyboard = null;
                restUntil = now + Rest;
            }
            if (Joined.IsPairing) restUntil = now + Rest;
            if (keyboard != null || now < restUntil || !(Joined.NeedsPairing || now > offerAt)) return;
            offerAt = double.PositiveInfinity;
            ShowKeyboard("Code from vr-bridge serve --lan");
        }

        void ShowKeyboard(string hint) => keyboard = TouchScreenKeyboard.isSupported
            ? TouchScreenKeyboard.Open("", TouchScreenKeyboardType.ASCIICapable, false, false, false, false, hint)
            : null;

        void PutKeyboardAway()
        {
            if (keyboard != null) keyboard.active = false;
            keyboard = null;
        }

        // With only the Input System package, OnGUI gets no clicks or keys.
#if !UNITY_ANDROID && !UNITY_IOS && ENABLE_LEGACY_INPUT_MANAGER
        [NonSerialized] string typed = "";

        void OnGUI()
        {
            if (waiting.link != null)
            {
                GUI.Label(new Rect(12, 8, 900, 22), Session.Question);
                if (GUI.Button(new Rect(12, 32, 60, 24), "Yes")) Accept();
                if (GUI.Button(new Rect(80, 32, 60, 24), "No")) Decline();
                return;
            }
            if (Session.Link?.IsConnected == true || Joined.IsPairing) return;
            GUI.Label(new Rect(12, 8, 420, 22), "Server on another machine? Enter its code or link:");
            typed = GUI.TextField(new Rect(12, 32, 260, 24), typed);
            if (GUI.Button(new Rect(280, 32, 60, 24), "Pair")) Pair(typed);
            if (Session.Link?.Address.Pin != null && GUI.Button(new Rect(348, 32, 70, 24), "Unpair")) Joined.Unpair();
        }
#endif

        void Open(string link)
        {
            bool again = link == obeyed && Joined.IsPairing;
            obeyed = link;
            // A second link must not change what she is saying yes to.
            if (link == null || !Pairing.IsLink(link) || again || waiting.link != null) return;
            try
            {
                ServerAddress server = Pairing.Destination(link);
                if (Session.Link?.Address.IsAlso(server) ?? !Joined.IsPairing)
                {
                    Pair(link); // it is her own server, or her first
                    return;
                }
                PutKeyboardAway();
                (waiting, restUntil) = ((link, server, Clock.Local + Lapse), 0);
                Session.Question = $"Pair with another server, at {server}? Agree only if you have just scanned it.";
            }
            catch (BridgeException error)
            {
                Session.Receive(new Wire.Error { text = error.Message }, 0);
            }
        }

        // An app that targets API 37 may reach the local network only once she has agreed. An older one has it granted.
        static void AskForLocalNetwork()
        {
#if UNITY_ANDROID
            const string permission = "android.permission.ACCESS_LOCAL_NETWORK";
            var level = System.Text.RegularExpressions.Regex.Match(SystemInfo.operatingSystem, @"API-(\d+)");
            bool asks = level.Success && int.Parse(level.Groups[1].Value) >= 37;
            if (asks && !UnityEngine.Android.Permission.HasUserAuthorizedPermission(permission))
            {
                UnityEngine.Android.Permission.RequestUserPermission(permission);
            }
#endif
        }
    }
}
