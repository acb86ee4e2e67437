"""The server's TLS certificate: the user's, or one that is made on first use."""

import datetime
import hashlib
import ipaddress
import ssl
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec, rsa
from cryptography.hazmat.primitives.serialization import Encoding, PrivateFormat, PublicFormat
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from vr_bridge.errors import BridgeError
from vr_bridge.store.files import write_private
from vr_bridge.store.pairing import pairing_folder

LIFETIME = datetime.timedelta(days=800)  # Apple's systems refuse more than 825
RENEWAL = datetime.timedelta(days=30)  # before its end


@dataclass(frozen=True)
class Certificate:
    context: ssl.SSLContext
    pin: str  # SHA-256 of the public key's bits, which outlast a renewal
    fingerprint: str  # SHA-256 of the whole, as browsers show it
    host: str  # the first name that a user's certificate is for; empty for our own


def own_certificate(hosts: Sequence[str], path: Path | None = None) -> Certificate:
    """It stays the same when `hosts` change, as a browser that has accepted it would otherwise ask again."""
    path = path or pairing_folder() / "certificate.pem"
    try:
        if not path.exists():
            _issue(path, rsa.generate_private_key(65537, 2048), hosts)  # Mono cannot read every elliptic curve
        elif _read(path).not_valid_after_utc - RENEWAL < _now():
            key = serialization.load_pem_private_key(path.read_bytes(), None)
            _issue(path, key if isinstance(key, rsa.RSAPrivateKey) else rsa.generate_private_key(65537, 2048), hosts)
        return _load(path, None, "")
    except (BridgeError, ValueError) as error:
        raise BridgeError(f"{error} If {path} is damaged, delete it; apps must then be paired again.") from error


def given_certificate(path: Path, key: Path | None) -> Certificate:
    """From PEM files. With no `key`, the certificate's file holds it too."""
    certificate = _read(path)
    if certificate.not_valid_after_utc < _now():
        raise BridgeError(f"The certificate {path} expired on {certificate.not_valid_after_utc:%Y-%m-%d}.")
    named = (each.value for each in certificate.extensions if isinstance(each.value, x509.SubjectAlternativeName))
    names = [name for each in named for name in each.get_values_for_type(x509.DNSName)]
    return _load(path, key, next((name for name in names if "*" not in name and name != "localhost"), ""))


def _now() -> datetime.datetime:
    return datetime.datetime.now(datetime.UTC)


def _read(path: Path) -> x509.Certificate:
    try:
        return x509.load_pem_x509_certificate(path.read_bytes())
    except OSError as error:
        raise BridgeError(f"Cannot read {path}: {error.strerror}.") from error
    except ValueError as error:
        raise BridgeError(f"{path} holds no certificate in PEM form (-----BEGIN CERTIFICATE-----).") from error


def _load(path: Path, key: Path | None, host: str) -> Certificate:
    def no_password() -> str:
        raise BridgeError(f"The key in {key or path} has a password. Give a copy without one.")

    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.num_tickets = 0  # they come after the handshake, while a client with two threads is already writing
    try:
        context.load_cert_chain(path, key, no_password)
    except ssl.SSLError as error:
        raise BridgeError(f"{key or path} does not hold this certificate's private key. Name it with --key.") from error
    except OSError as error:
        raise BridgeError(f"Cannot read {key or path}: {error.strerror}.") from error
    certificate = _read(path)
    public = certificate.public_key()
    if isinstance(public, rsa.RSAPublicKey):
        bits = public.public_bytes(Encoding.DER, PublicFormat.PKCS1)
    elif isinstance(public, ec.EllipticCurvePublicKey):
        bits = public.public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
    else:
        raise BridgeError(f"Browsers take only RSA and elliptic-curve certificates, and {path} is neither.")
    fingerprint = certificate.fingerprint(hashes.SHA256()).hex(" ").upper()
    return Certificate(context, hashlib.sha256(bits).hexdigest(), fingerprint, host)


def _issue(path: Path, key: rsa.RSAPrivateKey, hosts: Sequence[str]) -> None:
    """As Apple asks of a server's certificate. It cannot sign others, so trusting it risks no other site."""
    name = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, "vr-bridge")])
    names = [
        x509.IPAddress(ipaddress.ip_address(host)) if host.replace(".", "").isdecimal() else x509.DNSName(host)
        for host in dict.fromkeys([*hosts, "localhost", "127.0.0.1"])
    ]
    start = _now() - datetime.timedelta(days=2)  # a phone's clock may be behind
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number(), start, start + LIFETIME)
        .add_extension(x509.SubjectAlternativeName(names), critical=False)
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .sign(key, hashes.SHA256())
    )
    secret = key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, serialization.NoEncryption())
    write_private(path, certificate.public_bytes(Encoding.PEM) + secret)
