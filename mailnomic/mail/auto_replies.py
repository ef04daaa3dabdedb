"""The subjects that auto-responders and mail servers write, in many languages."""

import re

# An automatic subject begins with one of these. So may a person's, who goes on to ask or explain something.
_AWAY = (
    r"(?:out of (?:the )?office )?auto(?:matic|mated)?[- ]?(?:reply|response|answer)|out of (?:the )?office(?: reply)?"
    r"|vacation reply|automatische antwort|abwesenheit\w*|réponse automatique|respuesta automática|resposta automática"
    r"|risposta automatica|automatisch antwoord|autosvar|automatiskt? svar|automaattinen vastaus|automatikus válasz"
    r"|odpowiedź automatyczna|automatická odpověď|otomatik yan[ıi]t|автоответ|автоматический ответ"
    r"|自動応答|自動返信|自動回覆|自动回复|自动答复|자동 회신|undeliver(?:able|ed)(?: mail.*| message)?|unzustellbar"
    r"|delivery (?:status notification|failure)|returned mail|failure notice|mail system error"
    r"|(?:mail |message )?delivery (?:has )?fail(?:ed|ure)"
)
_AUTOMATIC_SUBJECT = re.compile(
    rf"(?i)\W{{0,2}}(?:auto:|(?:{_AWAY})(?![^:：]*(?:\?|, so | I | my move))|re:.*[(\[](?:{_AWAY})[)\]]$)"
    r"|(?:[\w.'/-]+ ){1,4}is out of the office\.?$"
)


def is_automatic_subject(subject: str) -> bool:
    return _AUTOMATIC_SUBJECT.match(subject[:300]) is not None


def safe_to_reply_to(subject: str) -> str:
    """Some auto-responders only add "(out of office)" to a subject, so ours must never end like that."""
    return f"{subject}." if subject.endswith((")", "]")) and is_automatic_subject(f"Re: {subject}") else subject
