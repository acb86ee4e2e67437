using System;
using System.Linq;
using System.Net;

namespace VRBridge.Core
{
    /// <summary>Where a server is and, once paired, how each side knows the other.</summary>
    public sealed class ServerAddress
    {
        const string Format = "1";

        /// <summary>Names or addresses to try, the likeliest first.</summary>
        public readonly string[] Hosts;

        public readonly int Port;

        /// <summary>
        /// The SHA-256 of the server's public key, in hex. Null for the plain connection on one machine.
        /// </summary>
        public readonly string Pin;

        internal readonly string Token;

        internal ServerAddress(string[] hosts, int port, string pin, string token) =>
            (Hosts, Port, Pin, Token) = (hosts, port, pin, token);

        /// <summary>A server on this machine, which needs no pairing.</summary>
        public static ServerAddress Local(int port) => new ServerAddress(new[] { "127.0.0.1" }, port, null, null);

        /// <summary>What <see cref="Save"/> gave, or null for anything else.</summary>
        public static ServerAddress Load(string saved)
        {
            string[] parts = saved.Split(' ');
            return parts.Length > 4 && parts[0] == Format && int.TryParse(parts[1], out int port)
                ? new ServerAddress(parts.Skip(4).ToArray(), port, parts[2], parts[3])
                : null;
        }

        /// <summary>A paired address as text. It holds the credential, so keep it out of logs and assets.</summary>
        public string Save() => FormattableString.Invariant($"{Format} {Port} {Pin} {Token} {string.Join(" ", Hosts)}");

        /// <summary>
        /// Whether a link to <paramref name="named"/> can only reach this same server. Anybody can copy its pin, and a
        /// name's own certificate passes for that, so a name must be one that is known already.
        /// </summary>
        public bool IsAlso(ServerAddress named) =>
            named.Pin == Pin && named.Hosts.All(host => IPAddress.TryParse(host, out _) || Hosts.Contains(host));

        public override string ToString() => $"{Hosts[0]}:{Port}";

        /// <summary>The same server, which has just answered here.</summary>
        internal ServerAddress At(string host, int port) =>
            host == Hosts[0] && port == Port
                ? this
                : new ServerAddress(Hosts.Prepend(host).Distinct().Take(8).ToArray(), port, Pin, Token);
    }
}
