"""A club whose server is really running, in this process, with mail coming by SMTP and leaving by a relay."""

import email.policy
import smtplib

import httpx

from mailnomic.server.server import Server
from tests.support.club import Club
from tests.support.peers import eventually, spare_port


class LiveClub(Club):
    def __init__(self, folder, relay, **settings):
        self.relay, self.server = relay, None
        super().__init__(folder, **{"smtp__port": spare_port(), "web__port": spare_port(), **relay.settings} | settings)
        self.url = f"http://127.0.0.1:{self.service.config.web.port}/"

    def start(self, extra_routes=None):
        self.server = Server(self.service, extra_routes).__enter__()
        eventually(lambda: (self.folder / "site.json").exists())
        return self

    def stop(self):
        if self.server:
            self.server.__exit__()
        self.server = None

    def welcomed(self):
        eventually(lambda: self.mail_to("Imogen") and self.mail_to("Silas"))
        return self

    def collect(self):
        return self.relay.collect()

    def smtp(self):
        return smtplib.SMTP("127.0.0.1", self.service.config.smtp.port, "localhost", timeout=20)

    def post(self, mail):
        with self.smtp() as smtp:
            smtp.sendmail("someone@example.com", [str(mail["To"])], mail.as_bytes(policy=email.policy.SMTP))

    def receipt_for(self, mail):
        return eventually(lambda: self.answers_to(mail))[0]

    def get(self, path):
        return httpx.get(self.url + path, trust_env=False)

    def page(self, name):
        file = self.folder / "site" / name
        return file.read_text() if file.exists() else ""
