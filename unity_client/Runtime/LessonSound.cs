using System;
using System.IO;
using UnityEngine;
using UnityEngine.Networking;
using VRBridge.Core;

namespace VRBridge
{
    /// <summary>
    /// Plays a lesson's music and count-in, and the clap-along, in step with the server, when this is the chosen
    /// device.
    /// </summary>
    [AddComponentMenu("VR Bridge/Lesson Sound")]
    public sealed class LessonSound : BridgeBehaviour
    {
        [Range(0, 1)] public float volume = 1;

        [NonSerialized] Track music, beats;
        [NonSerialized] byte[] mp3;
        [NonSerialized] string file;
        [NonSerialized] UnityWebRequest decoding;
        [NonSerialized] Wire.ClapAlong clapAlong;
        [NonSerialized] Wire.ServerMessage clicking;
        [NonSerialized] double clicksStart;

        protected override void OnEnable()
        {
            base.OnEnable();
            (music, beats) = (new Track(gameObject), new Track(gameObject));
        }

        protected override void OnDisable()
        {
            EndDecoding();
            music.Release();
            beats.Release();
            (mp3, clapAlong, clicking) = (null, null, null);
            base.OnDisable();
        }

        protected override void Hear(Wire.ServerMessage message)
        {
            if (!(message is Wire.ClapAlong clap)) return;
            if (clap.phase == "playing" && clap.music == Session.Device) clapAlong = clap;
            else if (clap.dancer == clapAlong?.dancer) clapAlong = null;
        }

        void LateUpdate()
        {
            Lesson lesson = Session.Lesson;
            Decode(lesson.Music());
            // The server pauses a dancer whose connection has dropped, and cannot tell her so.
            bool sounding = lesson.IsPlaying && lesson.IsHeardHere && Session.Link?.IsConnected == true;
            Click(sounding ? lesson.Playback : (Wire.ServerMessage)clapAlong);

            // The frame's own time is some milliseconds old by now, and the player's place is not.
            double since = (Session.Link?.Clock.ToServer(Clock.Local) ?? Session.Now) - Session.Now,
                speed = lesson.Playback?.speed ?? 1;
            music.Follow(sounding ? lesson.Position + since * speed : (double?)null, speed, volume);
            beats.Follow(Session.Now + since - clicksStart, 1, volume);
        }

        void Click(Wire.ServerMessage cause)
        {
            if (cause == clicking) return;
            clicking = cause;
            double[] times = cause is Wire.Playback ? Session.Lesson.CountIn() : (cause as Wire.ClapAlong)?.beats;
            AudioClip clip = null;
            if (times?.Length > 0)
            {
                var clicks = new Clicks(cause.time, times);
                clip = AudioClip.Create("Clicks", clicks.Samples.Length, 1, Clicks.Rate, false);
                clip.SetData(clicks.Samples, 0);
                clicksStart = clicks.Start;
            }
            beats.Load(clip);
        }

        // Unity decodes an MP3 only from a URL, and its own requests are not on the pinned connection. So it gets a
        // file.
        void Decode(byte[] bytes)
        {
            if (bytes != mp3)
            {
                mp3 = bytes;
                EndDecoding();
                music.Load(null);
                if (bytes == null) return;
                file = Path.Combine(Application.temporaryCachePath, $"vr-bridge-{Guid.NewGuid():N}.mp3");
                File.WriteAllBytes(file, bytes);
                decoding = UnityWebRequestMultimedia.GetAudioClip(new Uri(file).AbsoluteUri, AudioType.MPEG);
                // Unpacked, it would take 10 MB a minute, and the headset would freeze meanwhile.
                ((DownloadHandlerAudioClip)decoding.downloadHandler).compressed = true;
                decoding.SendWebRequest();
            }
            if (decoding?.isDone != true) return;
            if (decoding.result == UnityWebRequest.Result.Success)
            {
                music.Load(DownloadHandlerAudioClip.GetContent(decoding));
            }
            else Debug.LogError($"Cannot play the lesson's music: {decoding.error}", this);
            EndDecoding();
        }

        void EndDecoding()
        {
            if (decoding == null) return;
            decoding.Dispose();
            decoding = null;
            File.Delete(file);
        }
    }
}
