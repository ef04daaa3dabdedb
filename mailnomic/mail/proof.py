"""Whether the sender's own domain vouches for a mail: by DKIM, or in the report of a server that the host trusts."""

import re
from dataclasses import dataclass
from email.utils import mktime_tz, parsedate_tz
from typing import Any

from mailnomic.mail.addresses import GameAddress
from mailnomic.mail.incoming import IncomingMail

MAX_AGE = 3 * 86400
MAX_SIGNATURES = 4
DNS_SECONDS = 5
_ONE_EACH = (b"from", b"to", b"cc", b"subject", b"date", b"message-id", b"content-type", b"content-transfer-encoding")


class DnsError(Exception):
    """The name server didn't answer, so it is too soon to say that a signature is bad."""


def look_up(name: str, record: str, nameserver: str) -> list[Any]:
    import dns.exception
    import dns.resolver

    try:
        resolver = dns.resolver.Resolver(configure=not nameserver)
        if nameserver:
            host, _, port = nameserver.rpartition(":")
            resolver.nameservers, resolver.port = [host.strip("[]")], int(port)
        return list(resolver.resolve(name, record, lifetime=DNS_SECONDS, search=False))
    except (dns.exception.Timeout, dns.resolver.NoNameservers, dns.resolver.NoResolverConfiguration) as error:
        raise DnsError(f"DNS gave no answer for {name}") from error
    except dns.exception.DNSException:
        return []


@dataclass(frozen=True)
class SenderVerifier:
    game: GameAddress
    nameserver: str = ""
    trusted_authserv_id: str = ""

    def vouches_for(self, incoming: IncomingMail, arrived: float) -> bool:
        """Raises DnsError."""
        return self._reported_as_passing(incoming) or (
            "dkim-signature" in incoming.headers and self._signed(incoming, arrived)
        )

    def _reported_as_passing(self, incoming: IncomingMail) -> bool:
        return bool(self.trusted_authserv_id) and any(self._passes(each, incoming) for each in incoming.reports)

    def _passes(self, header: str, incoming: IncomingMail) -> bool:
        if len(header) > 8000 or header.count("(") > 50:
            return False
        import authres

        try:
            report = authres.AuthenticationResultsHeader.parse_value(" ".join(header.split()))
        except (authres.AuthResError, ValueError):
            return False
        domain = incoming.sender.rpartition("@")[2]
        return report.authserv_id.lower() == self.trusted_authserv_id.lower() and any(
            (result.method, result.result) == ("dmarc", "pass")
            and any((p.type, p.name, p.value.lower()) == ("header", "from", domain) for p in result.properties)
            for result in report.results
        )

    def _signed(self, incoming: IncomingMail, arrived: float) -> bool:
        """The library checks the arithmetic alone. What a valid signature is worth is decided here."""
        import dkim

        try:
            mail = dkim.DKIM(incoming.raw)
        except (dkim.DKIMException, IndexError):
            return False
        names = [name.lower().strip() for name, _ in mail.headers]
        if any(names.count(name) > 1 for name in _ONE_EACH) or not _is_recent(incoming, arrived):
            return False
        signatures = [value for name, value in mail.headers if name.lower() == b"dkim-signature"]
        return any(
            self._holds(mail, at, value, incoming, arrived) for at, value in enumerate(signatures[:MAX_SIGNATURES])
        )

    def _holds(self, mail: Any, index: int, signature: bytes, incoming: IncomingMail, arrived: float) -> bool:
        import dkim

        try:
            tags = dkim.util.parse_tag_value(signature)
            signed = set(re.split(r"\s*:\s*", tags[b"h"].decode().strip().lower()))
            if not self._covers(mail, tags, signed, incoming) or int(tags.get(b"x", arrived)) < int(arrived):
                return False
            # The library's own check of the tags holds their expiry against the clock, and mail may have lain unread.
            dkim.validate_signature_fields({name: value for name, value in tags.items() if name != b"x"})
            signatures = [header for header in mail.headers if header[0].lower() == b"dkim-signature"]
            mail.domain, mail.selector, mail.signature_fields = tags[b"d"], tags[b"s"], tags
            mail.include_headers = tuple(re.split(rb"\s*:\s*", tags[b"h"].strip().lower()))
            if not mail.verify_sig(tags, list(mail.include_headers), signatures[index], self._key_record):
                return False
        except (dkim.DKIMException, dkim.util.InvalidTagValueList, KeyError, ValueError, IndexError, AssertionError):
            return False
        incoming.signed_id = "message-id" in signed
        return True

    def _covers(self, mail: Any, tags: dict[bytes, bytes], signed: set[str], incoming: IncomingMail) -> bool:
        from dkim.canonicalization import CanonicalizationPolicy, InvalidCanonicalizationPolicyError

        signer, domain = tags[b"d"].decode().lower(), incoming.sender.rpartition("@")[2]
        aligned = "." in signer and (f".{domain}".endswith(f".{signer}") or signer.endswith(f".{domain}"))
        to_us = any(name in signed and self.game.is_named_in(incoming.headers.get(name, "")) for name in ("to", "cc"))
        wanted = {"from", "date"} | ({"subject"} & incoming.headers.keys())
        if b"l" in tags:
            try:
                body = CanonicalizationPolicy.from_c_value(tags.get(b"c")).canonicalize_body(mail.body)
            except InvalidCanonicalizationPolicyError:
                return False
            if int(tags[b"l"]) != len(body):
                return False
        return aligned and to_us and wanted <= signed and tags.get(b"a") != b"rsa-sha1"

    def _key_record(self, name: bytes, timeout: int = 0) -> bytes | None:
        records = look_up(name.decode(), "TXT", self.nameserver)
        record = b"".join(records[0].strings) if records else b""
        is_on_trial = re.search(rb"(?:^|;)\s*t\s*=[^;]*y", record)  # such a key proves nothing (RFC 6376, 3.6.1)
        return record if record and not is_on_trial else None


def _is_recent(incoming: IncomingMail, arrived: float) -> bool:
    try:
        date = parsedate_tz(incoming.headers.get("date", "")[:200])
        return date is not None and abs(arrived - mktime_tz(date)) < MAX_AGE
    except (ValueError, OverflowError, IndexError):
        return False
