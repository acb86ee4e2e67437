using System;
using UnityEngine;
using UnityEngine.Events;
using VRBridge.Core;

namespace VRBridge
{
    /// <summary>
    /// For a headset with no boundary of its own. It warns her near the edge of a circle and when the camera loses her,
    /// and pauses her outside it. The scene needs a Body Claim, to tell it which dancer she is.
    /// </summary>
    [AddComponentMenu("VR Bridge/Safe Floor")]
    public sealed class SafeFloor : BridgeBehaviour
    {
        [Tooltip("Metres that her hips may go from her spot. The floor must be clear for 0.8 m more.")]
        [Min(0.5f)]
        public float radius = 0.8f;

        [Tooltip("Optional. Text in the world for the warning, and for the prompt.")]
        public TextMesh sign;

        [Tooltip("Shown until her spot is marked, by Mark or by the start of her first dance.")]
        public string prompt = "Stand in the middle of your clear floor,\nand start to dance.";

        [Tooltip("Gets each new warning: she is near the edge, outside it, or not seen.")]
        public UnityEvent<string> onDanger = new UnityEvent<string>();

        [Tooltip("A warning is over, or Mark has marked her spot.")]
        public UnityEvent onSafe = new UnityEvent();

        readonly Guard guard = new Guard();
        [NonSerialized] string warned = "", shown;

        /// <summary>Puts the circle round where she stands. It does nothing while she is not seen.</summary>
        public void Mark()
        {
            if (!isActiveAndEnabled || !guard.Mark()) return;
            warned = "";
            onSafe.Invoke();
        }

        protected override void OnDisable()
        {
            Show(warned = "");
            base.OnDisable();
        }

        void LateUpdate()
        {
            guard.Step(Session, Clock.Local, radius, Time.unscaledDeltaTime);
            Show(guard.SeesHer && guard.Spot == null ? prompt : guard.Warning);
            if (guard.Warning == warned) return;
            warned = guard.Warning;
            if (warned == "") onSafe.Invoke();
            else onDanger.Invoke(warned);
        }

        void Show(string text)
        {
            if (sign != null && text != shown) sign.text = shown = text;
        }
    }
}
