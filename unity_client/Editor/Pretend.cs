using System.Collections.Generic;
using System.Linq;
using VRBridge.Core;

namespace VRBridge.Editor
{
    /// <summary>
    /// Gestures and commands that nobody made, for this editor's components only. The server hears nothing of them.
    /// </summary>
    static class Pretend
    {
        /// <summary>
        /// The gesture, and then the command that the scene binds to it in this state, if the scene is known.
        /// </summary>
        public static void Gesture(string name, string state)
        {
            Deliver(new Wire.Gesture { name = name, side = "right", confidence = 1 });
            if (KnownScene.Scene.states.TryGetValue(state, out Dictionary<string, Wire.Binding> bindings)
                && bindings.TryGetValue(name, out Wire.Binding bound))
            {
                Deliver(new Wire.Command { name = bound.command, args = bound.args, gesture = name });
            }
        }

        /// <summary>With the arguments that the scene gives it, if the scene binds it.</summary>
        public static void Command(string name)
        {
            Wire.Binding bound = KnownScene.Bindings.FirstOrDefault(each => each.command == name) ?? new Wire.Binding();
            Deliver(new Wire.Command { name = name, args = bound.args });
        }

        static void Deliver(Wire.Event message)
        {
            foreach (Connection connection in Connection.Open.ToArray())
            {
                if (!(connection.Session is Session session)) continue; // an earlier listener has closed it
                (message.time, message.dancer) = (session.Now, session.Me?.Id ?? "");
                session.Receive(message, Clock.Local);
            }
        }
    }
}
