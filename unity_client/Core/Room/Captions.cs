using System;
using System.Collections.Generic;
using System.Linq;
using System.Text.RegularExpressions;

namespace VRBridge.Core
{
    /// <summary>
    /// What a dancer who cannot see the screen needs to read: what is wrong or what to do next, and her score.
    /// </summary>
    public sealed class Captions
    {
        const double Lingers = 6; // s that passing words stay
        const int Width = 48; // letters
        const string Pairing = "Pairing. If you are asked, let this app use the local network.";

        readonly Session session;
        (string link, string lesson, Dancer me, int count, bool passing, bool playing) shown;
        bool heard = true;
        (string text, double until) passing;
        Wire.Score live;
        Wire.LessonResult result;
        Wire.Progress progress;

        public Captions(Session session) => this.session = session;

        public string Status { get; private set; } = "";

        /// <summary>What is wrong or is asked of her, without the hints, and not broken into short lines.</summary>
        public string Notice { get; private set; } = "";

        /// <summary>The count-in, the live score or the result.</summary>
        public string Score { get; private set; } = "";

        /// <summary>Takes each of <see cref="Session.Received"/>.</summary>
        public void Hear(Wire.ServerMessage message)
        {
            heard |= !(message is Wire.Ok);
            bool hers = message.dancer == session.Me?.Id
                || message is Wire.Personal { device: var device } && device != "" && device == session.Device;
            switch (message)
            {
                case Wire.Error error: Pass(error.text, Lingers); break;
                case Wire.Said said when hers || said.dancer == "": Pass(said.text, Lingers); break;
                case Wire.Teaching teaching when hers: Pass(teaching.text, teaching.seconds + Lingers); break;
                case Wire.ClapAlong clap when hers || clap.dancer == "":
                    Pass(clap.text, clap.beats.LastOrDefault() + Lingers);
                    break;
                case Wire.Score score when hers: live = score; break;
                case Wire.LessonResult final when hers: result = final; break;
                case Wire.Progress earlier when hers: progress = earlier; break;
                case Wire.Playback { phase: "playing" } when message == session.Playback:
                    (live, result) = (null, null);
                    break;
            }
        }

        /// <summary>Says whether any text has changed. It allocates only when there has been news.</summary>
        public bool Update()
        {
            Lesson lesson = session.Lesson;
            var present = (session.Question ?? (session.IsPairing ? Pairing : session.Link?.Problem), lesson.Problem,
                session.Me, lesson.Count, Clock.Local < passing.until, lesson.IsPlaying);
            if (!heard && present == shown) return false;
            (heard, shown) = (false, present);
            (string, string, string) before = (Notice, Status, Score);
            string urgent = Urgent();
            Notice = urgent ?? Trouble();
            (Status, Score) = (Wrap(urgent ?? Advice(Notice)), Wrap(Marks(lesson)));
            return before != (Notice, Status, Score);
        }

        static string Wrap(string text) =>
            Regex.Replace(text, $@"(?<=^|\n|\G)(?=.{{{Width + 1}}})(.{{1,{Width}}}) ", "$1\n");

        static string Words(string name) => name.Replace('_', ' ');

        static string Lines(params string[] lines) =>
            string.Join("\n", lines.Where(line => !string.IsNullOrEmpty(line)));

        static string Timing(double? late) =>
            Math.Abs(late ?? 0) < 0.08 ? null : $"{Math.Abs(late.Value) * 1000:0} ms {(late > 0 ? "late" : "early")}";

        void Pass(string text, double seconds) => passing = (text, Clock.Local + seconds);

        // What takes the place of all else, or null.
        string Urgent()
        {
            if (session.Question != null) return session.Question;
            if (session.IsPairing) return Pairing;
            if (session.Link == null || session.Link.IsUnpaired)
            {
                return Lines(
                    shown.passing ? passing.text : null,
                    "Not paired. Open the link, or enter the code, that `vr-bridge serve --lan` shows.");
            }
            if (!session.Link.IsConnected) return Lines(shown.passing ? passing.text : null, session.Link.Problem);
            // She scans and types out of the camera's view, so a refusal must not wait until she is claimed.
            string words = shown.passing ? passing.text : null;
            if (session.Claim is { phase: "prompt" or "waiting" } claim) words = Lines(words, claim.text);
            return words == "" ? null : words;
        }

        string Trouble()
        {
            Dancer me = session.Me;
            string trouble = Lines(session.Notices.Append(me?.Status.text).Append(me?.State?.text).Append(shown.lesson)
                .Distinct().ToArray());
            return me == null && trouble == "" ? "Step into the camera's view." : trouble;
        }

        string Advice(string trouble)
        {
            if (session.Me?.Hold is Wire.Hold hold) return $"{Words(hold.name)} {hold.progress * 100:0}%";
            if (session.Me == null || session.Lesson.IsPlaying || session.State == "dancing") return trouble;
            return Lines(trouble, session.Classroom.locked ? "The instructor has locked the gestures." : Hints());
        }

        string Hints()
        {
            if (!session.Scene.states.TryGetValue(session.State, out Dictionary<string, Wire.Binding> bindings))
            {
                return null;
            }
            var on = bindings.Where(bound =>
                !session.Scene.gestures.Any(gesture => gesture.name == bound.Key && !gesture.on));
            var lines = new List<string> { "" };
            foreach (string hint in on.Select(bound => $"{Words(bound.Key)}: {Words(bound.Value.command)}"))
            {
                string last = lines[lines.Count - 1];
                if (last != "" && last.Length + hint.Length + 3 <= Width) lines[lines.Count - 1] = $"{last} | {hint}";
                else lines.Add(hint);
            }
            return Lines(lines.ToArray());
        }

        string Marks(Lesson lesson)
        {
            Wire.Playback clock = lesson.Playback;
            if (clock == null) return "";
            if (lesson.Count > 0) return lesson.Count.ToString();
            if (lesson.IsPlaying)
            {
                if (live == null) return clock.replay == "" ? "" : "Replay";
                return live.score == null
                    ? "Cannot see you"
                    : Lines($"{live.score:0}", Timing(live.late), Words(string.Join(", ", live.wrong)));
            }
            if (result?.lesson == clock.lesson && clock.phase == "ended")
            {
                string mark = result.score == null
                    ? "Too little of you was seen for a score."
                    : $"Score {result.score:0}";
                string parts = result.shape == null || result.timing == null
                    ? null
                    : $"shape {result.shape:0}, timing {result.timing:0}";
                return Lines(mark, parts, Lines(result.feedback.Take(3).ToArray()));
            }
            string passage = clock.section >= 0 && clock.section < lesson.Info.sections.Length
                ? lesson.Info.sections[clock.section].name
                : "Whole lesson";
            double? best = progress?.lesson == clock.lesson
                ? progress.attempts.Where(made => made.section == clock.section).Max(made => made.score)
                : null;
            string settings = $"{passage}, speed {clock.speed * 100:0}%{(clock.loop ? ", looping" : "")}";
            return Lines(lesson.Info.title, settings, best == null ? null : $"Best so far: {best:0}");
        }
    }
}
