using System;

namespace VRBridge.Core
{
    /// <summary>
    /// The lesson that this device's dancer follows. The server runs it; this keeps the teacher on its clock.
    /// </summary>
    public sealed class Lesson
    {
        readonly Session session;
        readonly Download<Routine> motion =
            new Download<Routine>("lessons/{0}/motion?revision={1}", body => new Routine(body));
        readonly Download<Routine> attempt = new Download<Routine>("attempts/{0}/motion", body => new Routine(body));
        readonly Download<byte[]> music = new Download<byte[]>("lessons/{0}/music?revision={1}", body => body);
        readonly Stance teacher = new Stance(), replay = new Stance();

        internal Lesson(Session session) => this.session = session;

        /// <summary>Null while no lesson is open, as is <see cref="Playback"/>.</summary>
        public Wire.LessonInfo Info { get; private set; }

        public Wire.Playback Playback { get; private set; }

        /// <summary>
        /// Seconds on the lesson's clock, which is the music's too. It may be negative in a count-in.
        /// </summary>
        public double Position { get; private set; }

        public bool IsPlaying => Playback?.phase == "playing" && Position < Playback.end;

        /// <summary>The beats of the count-in that are left, with the one that has just sounded; otherwise 0.</summary>
        public int Count { get; private set; }

        /// <summary>Null until her motion has come.</summary>
        public Stance Teacher { get; private set; }

        /// <summary>The attempt that is being replayed beside the teacher, or null.</summary>
        public Stance Replay { get; private set; }

        /// <summary>Why the teacher or the music has not come; usually empty.</summary>
        public string Problem =>
            motion.Problem != "" ? motion.Problem : music.Problem != "" ? music.Problem : attempt.Problem;

        /// <summary>Whether this is the device that is to be heard.</summary>
        public bool IsHeardHere => Playback != null && Playback.music != "" && Playback.music == session.Device;

        double Beat => 60 / Info.tempo;

        // The count-in is on the music's own beats, and a passage may start between two of them.
        double Entry => Info.first_beat + Math.Ceiling((Playback.cue - Info.first_beat) / Beat - 0.01) * Beat;

        /// <summary>The lesson's MP3, or null. Asking starts the download, so ask before it is needed.</summary>
        public byte[] Music() => music.Get(session.Link, Info?.music == "" ? null : Info?.name, Playback?.revision);

        /// <summary>When each beat of the count-in sounds, in seconds after the playback's `time`.</summary>
        public double[] CountIn()
        {
            var beats = new double[Playback.counts];
            for (int i = 0; i < beats.Length; i++)
            {
                beats[i] = (Entry - (beats.Length - i) * Beat - Playback.position) / Playback.speed;
            }
            return beats;
        }

        internal void Update()
        {
            Wire.Playback clock = session.Playback;
            Info = null;
            foreach (Wire.LessonInfo offered in session.Classroom.lessons)
            {
                if (offered.name == clock?.lesson) Info = offered;
            }
            (Playback, Count) = (Info == null ? null : clock, 0);
            if (Playback != null)
            {
                Position = clock.phase == "playing"
                    ? Math.Min(clock.position + (session.Now - clock.time) * clock.speed, clock.end)
                    : clock.position;
                double beatsLeft = Math.Ceiling((Entry - Position) / Beat);
                if (IsPlaying && Position < clock.cue && beatsLeft <= clock.counts) Count = (int)beatsLeft;
            }
            Teacher = Show(motion.Get(session.Link, Info?.name, Playback?.revision), teacher);
            Replay = Show(attempt.Get(session.Link, Playback?.replay, null), replay);
            if (Replay != null && Info.mirrored) Replay.Mirror(); // or a right attempt would look like the opposite
        }

        Stance Show(Routine routine, Stance stance)
        {
            if (routine == null) return null;
            // Until the dancer begins, the teacher runs through the passage, to show what it is.
            double span = Playback.end - Playback.start;
            routine.Play(Playback.phase is "ready" or "ended" && span > 0
                ? Playback.start + Math.Max(0, session.Now - Playback.time) % span
                : Math.Max(Position, Playback.cue), stance);
            return stance;
        }
    }
}
