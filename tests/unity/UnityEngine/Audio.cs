using System;
using System.IO;
using StandIn;

namespace UnityEngine
{
    public enum AudioType { MPEG = 13 }

    public class AsyncOperation { }

    public sealed class AudioListener : Behaviour { }

    public sealed class AudioClip : Object
    {
        public int samples { get; private set; }
        public int frequency { get; private set; }
        public bool SetData(float[] data, int offsetSamples) => true;

        public static AudioClip Create(string name, int lengthSamples, int channels, int frequency, bool stream) =>
            new AudioClip { name = name, samples = lengthSamples, frequency = frequency };
    }

    /// <summary>Like a real sound card, it runs a little fast, and tells its place only in whole blocks.</summary>
    public sealed class AudioSource : Behaviour
    {
        const double Drift = 1.002, Block = 1024.0 / 48_000;

        double place, countedTo;
        float speed = 1;

        public AudioClip clip { get; set; }
        public bool playOnAwake { get; set; }
        public bool ignoreListenerPause { get; set; }
        public float spatialBlend { get; set; }
        public float volume { get; set; }
        public bool isPlaying { get; private set; }
        public void Play() => (isPlaying, countedTo) = (true, Player.Seconds);
        public void PlayOneShot(AudioClip clip) => Player.Sounded.Add(clip.name);
        public void Stop() => (isPlaying, place) = (false, 0);

        public float pitch
        {
            get => speed;
            set => (place, speed) = (Advance(), value);
        }

        public int timeSamples
        {
            get => (int)(Advance() * clip.frequency);
            set => (place, countedTo) = ((double)value / clip.frequency, Player.Seconds);
        }

        double Advance()
        {
            double passed = isPlaying ? Math.Floor((Player.Seconds - countedTo) / Block) * Block : 0;
            countedTo += passed;
            return place += passed * speed * Drift;
        }
    }
}

namespace UnityEngine.Networking
{
    public class UnityWebRequestAsyncOperation : AsyncOperation { }

    public class UnityWebRequest : IDisposable
    {
        public enum Result { Success = 1, DataProcessingError = 4 }

        internal byte[] body;
        public DownloadHandler downloadHandler { get; set; }
        public bool isDone { get; private set; }
        // A tag, or a frame.
        public Result result => body[0] is (byte)'I' or 0xff ? Result.Success : Result.DataProcessingError;
        public string error => "It is not an MP3.";
        public void Dispose() { }

        public UnityWebRequestAsyncOperation SendWebRequest()
        {
            isDone = true;
            return null;
        }
    }

    public static class UnityWebRequestMultimedia
    {
        public static UnityWebRequest GetAudioClip(string uri, AudioType audioType) =>
            new UnityWebRequest
            {
                body = File.ReadAllBytes(new Uri(uri).LocalPath),
                downloadHandler = new DownloadHandlerAudioClip(),
            };
    }

    public class DownloadHandler { }

    public sealed class DownloadHandlerAudioClip : DownloadHandler
    {
        public bool compressed { get; set; }
        public static AudioClip GetContent(UnityWebRequest www) =>
            AudioClip.Create("Music", 600 * 44_100, 2, 44_100, false);
    }
}
