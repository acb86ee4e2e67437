using System;
using System.Collections.Generic;
using UnityEngine;

namespace VRBridge
{
    /// <summary>Short tunes for a UnityEvent to call, which she can tell apart without looking.</summary>
    [AddComponentMenu("VR Bridge/Chimes")]
    [RequireComponent(typeof(AudioSource))]
    public sealed class Chimes : MonoBehaviour
    {
        const int Rate = 22_050, NoteSamples = 2400;
        const double HighC = 523.25; // Hz; the tunes are in semitones from it

        readonly Dictionary<string, AudioClip> clips = new Dictionary<string, AudioClip>();

        public void Danger() => Play(nameof(Danger), 0.9, 19, 13, 19, 13, 19, 13);

        public void Notice() => Play(nameof(Notice), 0.3, -3, -3);

        public void Safe() => Play(nameof(Safe), 0.3, 0, 7, 12);

        void OnDestroy()
        {
            foreach (AudioClip clip in clips.Values) Destroy(clip);
        }

        void Play(string title, double loudness, params int[] tune)
        {
            if (!clips.TryGetValue(title, out AudioClip clip)) clips[title] = clip = Compose(title, loudness, tune);
            var source = GetComponent<AudioSource>();
            source.ignoreListenerPause = true; // she can walk into a wall in the game's pause menu too
            source.PlayOneShot(clip);
        }

        static AudioClip Compose(string title, double loudness, int[] tune)
        {
            var samples = new float[tune.Length * NoteSamples];
            for (int i = 0; i < samples.Length; i++)
            {
                double hertz = HighC * Math.Pow(2, tune[i / NoteSamples] / 12.0), into = i % NoteSamples;
                samples[i] = (float)(loudness * (1 - into / NoteSamples) * Math.Sin(2 * Math.PI * hertz * into / Rate));
            }
            AudioClip clip = AudioClip.Create(title, samples.Length, 1, Rate, false);
            clip.SetData(samples, 0);
            return clip;
        }
    }
}
