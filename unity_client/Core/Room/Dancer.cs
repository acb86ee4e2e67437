namespace VRBridge.Core
{
    /// <summary>One body in the camera's view, and the last that the server said of her.</summary>
    public sealed class Dancer
    {
        public readonly string Id;
        public readonly Timeline Timeline = new Timeline();

        /// <summary>As she is to be shown in this frame.</summary>
        public readonly Stance Stance = new Stance();

        internal Dancer(string id) => Id = id;

        public Wire.Status Status { get; internal set; } = new Wire.Status { tracking = "tracked" };

        public Wire.Identity Identity { get; internal set; } = new Wire.Identity();

        /// <summary>The pose that she is holding on its way to becoming a gesture, or null.</summary>
        public Wire.Hold Hold { get; internal set; }

        /// <summary>Null while she is in the scene's state.</summary>
        public Wire.State State { get; internal set; }

        /// <summary>Her own lesson's clock, or null.</summary>
        public Wire.Playback Playback { get; internal set; }

        /// <summary>Seconds from the capture of her newest pose to its arrival here.</summary>
        public double Latency { get; internal set; }

        /// <summary>When her newest pose came, on <see cref="Clock.Local"/>.</summary>
        internal double Arrival { get; set; } = double.NegativeInfinity;
    }
}
