using System;
using UnityEngine;
using UnityEngine.Events;
using VRBridge.Core;

namespace VRBridge
{
    /// <summary>Shows what is wrong or what to do next, and a lesson's count-in, live score and result.</summary>
    [AddComponentMenu("VR Bridge/Status Display")]
    public sealed class StatusDisplay : BridgeBehaviour
    {
        [Tooltip("Optional. Text in the world, which a headset can show.")]
        public TextMesh status, score;

        [Tooltip("For a text of your own. Switch its rich text off: names and messages are what people typed.")]
        public UnityEvent<string> onStatus = new UnityEvent<string>(), onScore = new UnityEvent<string>();

        [Tooltip("Gets what is newly wrong or asked of her, such as feet out of view: for a sound or a voice.")]
        public UnityEvent<string> onNotice = new UnityEvent<string>();

        [NonSerialized] Captions captions;

        protected override void OnEnable()
        {
            base.OnEnable();
            captions = new Captions(Session);
        }

        protected override void Hear(Wire.ServerMessage message) => captions.Hear(message);

        void LateUpdate()
        {
            string before = captions.Notice;
            if (!captions.Update()) return;
            Show(status, onStatus, captions.Status);
            Show(score, onScore, captions.Score);
            if (captions.Notice != before && captions.Notice != "") onNotice.Invoke(captions.Notice);
        }

        static void Show(TextMesh mesh, UnityEvent<string> listeners, string text)
        {
            if (mesh != null)
            {
                mesh.richText = false;
                mesh.text = text;
            }
            listeners.Invoke(text);
        }
    }
}
