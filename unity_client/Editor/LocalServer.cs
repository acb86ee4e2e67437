using System;
using System.Diagnostics;
using System.IO;
using System.Linq;
using UnityEditor;

namespace VRBridge.Editor
{
    /// <summary>A server started from the editor. It lives through domain reloads, and ends with the editor.</summary>
    static class LocalServer
    {
        const string Key = "vr-bridge.server";

        // A file and not a pipe, which would break at the next domain reload. Unity empties Temp when it quits.
        static readonly string Log = Path.GetFullPath(Path.Combine("Temp", "vr-bridge.log"));
        static readonly bool Windows = Path.DirectorySeparatorChar == '\\';

        /// <summary>The one in the `.venv` of this package's clone, or else the one on the PATH.</summary>
        public static string UsualProgram
        {
            get
            {
                // The editor gives a package's real folder for this path.
                string clone = Path.GetDirectoryName(Path.GetFullPath("Packages/org.vr-bridge.client")),
                    program = Path.Combine(clone, ".venv", Windows ? @"Scripts\vr-bridge.exe" : "bin/vr-bridge");
                return File.Exists(program) ? program : "vr-bridge";
            }
        }

        public static bool IsRunning
        {
            get
            {
                using Process process = Find();
                return process != null;
            }
        }

        /// <summary>The last lines that it printed.</summary>
        public static string Output
        {
            get
            {
                if (!File.Exists(Log)) return "";
                using var stream = new FileStream(Log, FileMode.Open, FileAccess.Read, FileShare.ReadWrite);
                stream.Position = Math.Max(0, stream.Length - 4000);
                return string.Join(
                    "\n", new StreamReader(stream).ReadToEnd().Trim().Split('\n').Reverse().Take(8).Reverse());
            }
        }

        /// <summary><paramref name="program"/> is a path, or a name on the PATH.</summary>
        public static void Start(string program, string arguments)
        {
            Directory.CreateDirectory(Path.GetDirectoryName(Log));

            // The paths travel in the environment, so that no character in them means anything to the shell.
            // It is a login shell, since an editor started from the Dock has not got the user's PATH.
            string unix = $"PATH=$PATH:$HOME/.local/bin; exec \\\"$VRB_PROGRAM\\\" {arguments} >\\\"$VRB_LOG\\\" 2>&1";
            var start = Windows
                ? new ProcessStartInfo("cmd.exe", $"/d /s /c \"\"%VRB_PROGRAM%\" {arguments} >\"%VRB_LOG%\" 2>&1\"")
                : new ProcessStartInfo("/bin/sh", $"-lc \"{unix}\"");
            start.UseShellExecute = false;
            start.CreateNoWindow = true;
            start.EnvironmentVariables["VRB_PROGRAM"] = program.Trim().Trim('"');
            start.EnvironmentVariables["VRB_LOG"] = Log;
            start.EnvironmentVariables["PYTHONUNBUFFERED"] = "1";
            start.EnvironmentVariables["PYTHONUTF8"] = "1";
            using Process process = Process.Start(start);
            SessionState.SetInt(Key, process.Id);
        }

        public static void Stop()
        {
            using Process process = Find();
            if (process == null) return;

            // Politely where the system allows it, so that a take in progress is closed.
            var stop = Windows
                ? new ProcessStartInfo("taskkill", $"/t /f /pid {process.Id}")
                : new ProcessStartInfo("/bin/sh", $"-c \"kill {process.Id}\"");
            stop.UseShellExecute = false;
            stop.CreateNoWindow = true;
            Process.Start(stop).Dispose();
        }

        static Process Find()
        {
            int id = SessionState.GetInt(Key, 0);
            if (id == 0) return null;
            try
            {
                Process process = Process.GetProcessById(id);
                if (!process.HasExited) return process;
            }
            catch (ArgumentException)
            {
                // It has ended.
            }
            SessionState.SetInt(Key, 0);
            return null;
        }

        [InitializeOnLoadMethod]
        static void Watch()
        {
            EditorApplication.quitting += Stop;

            // Its end is noticed promptly, before the system can give its number to another process.
            double next = 0;
            EditorApplication.update += () =>
            {
                if (EditorApplication.timeSinceStartup < next) return;
                next = EditorApplication.timeSinceStartup + 1;
                Find()?.Dispose();
            };
        }
    }
}
