using System;
using System.Collections.Generic;
using System.Linq;
using System.Net;
using System.Net.Sockets;
using System.Security.Cryptography;
using System.Text;
using System.Text.RegularExpressions;
using System.Threading;

namespace VRBridge.Core
{
    /// <summary>Trades an invitation from `vr-bridge serve --lan` for a credential and the server's pin.</summary>
    public static class Pairing
    {
        const int Rounds = 20_000;
        const double Patience = 20; // s

        static readonly Regex Link = new Regex(@"\A(?:https|vrbridge)://([^/\s]+)/pair/?#(\S+)\z",
            RegexOptions.IgnoreCase | RegexOptions.CultureInvariant);
        static readonly Regex Code = new Regex(@"\A(?:(\S+)\s+)??([0-9A-Za-z]{4})[\s\p{Pd}]*([0-9A-Za-z]{4})\z");

        /// <summary>Whether this is a pairing link, with `https` or `vrbridge` as its scheme.</summary>
        public static bool IsLink(string text) => Link.IsMatch(text.Trim());

        /// <summary>The address and the pin that a link names. Nothing is sent.</summary>
        /// <exception cref="BridgeException">It is not a whole link.</exception>
        public static ServerAddress Destination(string link)
        {
            if (Part(link, "s") == "" || !Regex.IsMatch(Part(link, "k"), @"\A[0-9a-f]{64}\z"))
            {
                throw new BridgeException("That link is cut short. Copy all of it.");
            }
            return Locate(Link.Match(link.Trim()).Groups[1].Value, 443, Part(link, "k"));
        }

        /// <summary>Blocks, for some 20 s if the server cannot be reached.</summary>
        /// <param name="invitation">A link, a short code, or an address and a short code with a space between.</param>
        /// <param name="name">What the instructor's list calls this device.</param>
        /// <param name="port">Where to look when the invitation names no port.</param>
        /// <param name="search">Where to ask for servers when it names no address.</param>
        /// <param name="cancel">Ends the attempt.</param>
        /// <exception cref="BridgeException">It did not work, and this is why.</exception>
        public static ServerAddress Pair(
            string invitation, string name, int port, IPAddress search, CancellationToken cancel)
        {
            if (IsLink(invitation))
            {
                string secret = Uri.UnescapeDataString(Part(invitation, "s"));
                return Redeem(Destination(invitation), secret, null, name, cancel);
            }
            Match code = Code.Match(invitation.Trim());
            if (!code.Success)
            {
                throw new BridgeException(
                    "Give the link, or the code of 8 characters, that `vr-bridge serve --lan` shows.");
            }

            string letters = (code.Groups[2].Value + code.Groups[3].Value).ToUpperInvariant().Replace('O', '0')
                .Replace('I', '1').Replace('L', '1');
            List<ServerAddress> servers = code.Groups[1].Success
                ? new List<ServerAddress> { Locate(code.Groups[1].Value, port, Channel.AnyKey) }
                : Discovery.Ask(search, port);
            var refusal = new BridgeException(
                "No server was found on this network. Type its address, a space, and then the code.");
            foreach (ServerAddress server in servers)
            {
                try
                {
                    return Redeem(server, null, letters, name, cancel);
                }
                catch (BridgeException error)
                {
                    refusal = error;
                }
            }
            throw refusal;
        }

        static string Part(string link, string key) =>
            Regex.Match(Link.Match(link.Trim()).Groups[2].Value, $@"(?:\A|&){key}=([^&]+)").Groups[1].Value;

        static ServerAddress Locate(string place, int port, string pin)
        {
            // A scheme that has no usual port, so that a missing one shows.
            if (!Uri.TryCreate("vrbridge://" + Regex.Replace(place, @"\A\w+://", ""), UriKind.Absolute, out Uri uri)
                || uri.Host == "")
            {
                throw new BridgeException("That is not an address. It looks like 192.168.1.20 or 192.168.1.20:8765.");
            }
            return new ServerAddress(new[] { uri.DnsSafeHost }, uri.Port < 0 ? port : uri.Port, pin, null);
        }

        // A code never travels. Each side shows that it knows the code and sees the same key, so a machine between them
        // fails.
        static ServerAddress Redeem(
            ServerAddress server, string secret, string code, string name, CancellationToken cancel)
        {
            try
            {
                using Channel channel = Reach(server, cancel);
                string nonce = Nonce();
                byte[] proofs = code == null ? null : Derive(code, channel.Pin + nonce);
                string claim = code == null
                    ? $"\"secret\":{Json.Quote(secret)}"
                    : $"\"proof\":\"{Channel.Hex(proofs, 0, 16)}\",\"nonce\":\"{nonce}\"";
                var headers =
                    Http.Ask(channel, "POST /api/pair", null, 200, body: $"{{{claim},\"name\":{Json.Quote(name)}}}");
                string answer = Encoding.UTF8.GetString(Http.Body(channel, headers, 16_384));
                if (code != null && Json.Value(answer, "proof") != Channel.Hex(proofs, 16, 16))
                {
                    throw new BridgeException(
                        $"The server at {server} does not know that code, so this device has not paired with it.");
                }
                string token = Json.Value(answer, "token") ?? throw Http.Stranger(channel);
                return new ServerAddress(server.Hosts.Concat(Json.Values(answer, "hosts")).Distinct().ToArray(),
                    server.Port, channel.Pin, token);
            }
            catch (Exception error)
            {
                throw new BridgeException(Channel.Explain(error, server));
            }
        }

        // An app's first connection makes the system ask her about the local network, and fails until she has agreed.
        static Channel Reach(ServerAddress server, CancellationToken cancel)
        {
            for (double end = Clock.Local + Patience; ; cancel.WaitHandle.WaitOne(500))
            {
                try
                {
                    return Channel.Open(server.Hosts[0], server.Port, server.Pin, cancel);
                }
                catch (Exception error) when (Clock.Local < end && !cancel.IsCancellationRequested && IsBlocked(error))
                {
                    // She may still be reading.
                }
            }
        }

        static bool IsBlocked(Exception error) => error.GetBaseException() is TimeoutException or SocketException
        {
            SocketErrorCode: SocketError.HostUnreachable or SocketError.NetworkDown or SocketError.AccessDenied
        };

        // Without it, an impostor could work out every code's proof for his own key beforehand.
        static string Nonce()
        {
            var bytes = new byte[16];
            using var random = new RNGCryptoServiceProvider();
            random.GetBytes(bytes);
            return Channel.Hex(bytes, 0, bytes.Length);
        }

        static byte[] Derive(string code, string salt)
        {
            using var derivation = new Rfc2898DeriveBytes(
                Encoding.ASCII.GetBytes(code), Encoding.ASCII.GetBytes(salt), Rounds, HashAlgorithmName.SHA256);
            return derivation.GetBytes(32);
        }
    }
}
