using System;
using System.Linq;
using System.Net;
using System.Net.WebSockets;
using StandIn;
using UnityEngine;
using VRBridge.Core;
using static VRBridge.Tests.Check;
using static VRBridge.Tests.Stages;

namespace VRBridge.Tests
{
    /// <summary>
    /// tests/unity/test_pairing.py answers the cues, with a server that names only loopback as its address.
    /// </summary>
    static class PairingTests
    {
        public static void APhonePairsOnceAndIsAskedAgainOnlyWhenRevoked(int port)
        {
            Build("Cardboard", port);
            Player.IsPhone = true;
            Player.Play(true);
            Session Session() => The<Spawner>().Session;
            Until(() => Player.Keyboards == 1 && Status.Contains("Not paired"), () => Status);
            Player.Typed = "127.0.0.1 " + Cue("code").ToLowerInvariant();
            Until(() => Figures.Length == 1 && Session().Me != null, () => Status);
            Player.Typed = null;
            Equal("Stand-in \"7\"", Cue("devices"));
            Equal(Session(), Add<CommandEvents>(null).Session); // one that she adds is paired too

            Player.Play(false);
            Player.Play(true);
            Until(() => Figures.Length == 1, () => Status);
            That(Session().Link.Get("demonstrations/wave").Result.Length > 1000);
            Equal(1, Player.Keyboards);
            The<Controls>().SetScene("playground");
            Until(() => Player.Warnings.Any(text => text.Contains("may not")));

            Cue("revoke");
            Until(() => Session().Link.IsUnpaired && Status.Contains("Not paired"), () => Status);
            Player.OpenLink(Cue("link").Replace("https://", "vrbridge://"));
            Until(() => Session().Link.IsConnected, () => Status);
        }

        public static void ALinkWaitsForTheNetworkAndPutsTheKeyboardAway(int port, string link)
        {
            Build("Cardboard", port);
            Player.IsPhone = true;
            Player.Play(true);
            Until(() => Player.Keyboard != null);
            Cue("block");
            Player.OpenLink(link.Replace("https://", "vrbridge://"));
            Until(() => !Player.Keyboard.active && Status.StartsWith("Pairing"), () => Status);
            Cue("allow");
            Until(() => The<Spawner>().Session.Link?.IsConnected == true, () => Status);
        }

        public static void ALinkToAnotherServerWaitsForHerYes(int port, int impostor)
        {
            Build("Cardboard", port);
            Player.IsPhone = true;
            Player.OpenLink(Cue("link").Replace("https://", "vrbridge://")); // it starts the app
            Player.Play(true);
            Session session = The<Spawner>().Session;
            Until(() => session.Link?.IsConnected == true, () => Status);
            Equal(0, Player.Keyboards);

            Link hers = session.Link;
            string other = $"vrbridge://127.0.0.1:{impostor}/pair#s=secret&k={Cue("pin")}";
            void Offer(string link, string host)
            {
                Player.Typed = null;
                Player.OpenLink(link);
                Until(() => Status.Contains($"another server, at {host}"), () => Status);
                That(Player.Keyboard.active && Player.Keyboard.Hint.Contains(host), Player.Keyboard.Hint);
            }

            void Stays()
            {
                Until(() => !Status.Contains("another server"), () => Status);
                That(!The<Spawner>().Joined.IsPairing && session.Link == hers && hers.IsConnected);
                Equal("0", Cue("overheard"));
            }

            foreach (string answer in new[] { "", "no" })
            {
                Offer(other, "127.0.0.1");
                Player.Typed = answer;
                Stays();
            }
            Offer($"vrbridge://localhost:{impostor}/pair#s=secret&k={hers.Address.Pin}", "localhost"); // a copied pin
            Player.Keyboard.Ending = TouchScreenKeyboard.Status.Canceled;
            Stays();
            The<PairingPrompt>().Accept(); // too late
            Player.OpenLink(other.Substring(0, other.Length - 1));
            Until(() => Status.Contains("cut short"), () => Status);
            Stays();

            Player.Play(false);
            Player.OpenLink(other);
            Player.Play(true);
            Until(() => Status.Contains("another server") && Player.Keyboard.active, () => Status);
            TouchScreenKeyboard first = Player.Keyboard;
            first.Ending = TouchScreenKeyboard.Status.LostFocus;
            Until(() => Player.Keyboard != first);
            Player.OpenLink(other.Replace("s=secret", "s=swapped"));
            Equal("0", Cue("overheard"));
            Player.Typed = "Yes ";
            Until(() => The<Spawner>().Session.Link.Address.Port == impostor, () => Status);
            Equal("secret", Cue("secret"));
        }

        public static void AComputerPairsFromItsCommandLine(int port)
        {
            Build("Desktop", port);
            Player.Play(true);
            Until(() => The<Spawner>().Session.Link is { IsConnected: true, Address: { Pin: { } } }, () => Status);
        }

        public static void AnotherKeyOrAWrongCodeIsRefusedAndAMovedServerIsFound(int port, int impostor)
        {
            string Refusal(string invitation) =>
                Throws<BridgeException>(() => Pairing.Pair(invitation, "Phone", port, null, default));
            Says("not the one", Refusal(Cue("link").Replace($":{port}/", $":{impostor}/")));
            Equal("0", Cue("overheard"));
            Says("does not know that code", Refusal($"127.0.0.1:{impostor} {Cue("code")}"));
            Says("code", Refusal("127.0.0.1 0000-0000"));

            ServerAddress paired = Pairing.Pair(Cue("code"), "Phone", port, IPAddress.Loopback, default);
            using (var misled = new Link(new ServerAddress(paired.Hosts, impostor, paired.Pin, paired.Token)))
            {
                Until(() => misled.Problem.Contains("not the one"), () => misled.Problem);
            }
            Equal("1", Cue("overheard")); // only the code's proof, which is of no use with another key

            using var moved = new Link(
                new ServerAddress(new[] { "127.0.0.2" }, port, paired.Pin, paired.Token), search: IPAddress.Loopback);
            Until(() => moved.IsConnected, () => moved.Problem);
            Equal("127.0.0.1", ServerAddress.Load(moved.Address.Save()).Hosts[0]);
        }

        /// <summary>Prints whether the runtime's own WebSocket asks a callback about the certificate.</summary>
        public static void ClientWebSocketAsksItsCallback(int port)
        {
            bool asked = false;
            using var socket = new ClientWebSocket();
            socket.Options.Proxy = null;
            socket.Options.RemoteCertificateValidationCallback = (sender, certificate, chain, errors) =>
                !(asked = true);
            Throws<AggregateException>(() =>
                socket.ConnectAsync(new Uri($"wss://127.0.0.1:{port}/ws"), default).Wait());
            Console.WriteLine(asked);
        }
    }
}
