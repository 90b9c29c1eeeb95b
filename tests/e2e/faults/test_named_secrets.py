"""A named secret reaches neither the disk nor the next session."""

from tests.support.credentials import survives

TALK = "Move the password to 1Password and rotate the API key handling"
FORMS = {
    "Winter(2024)!": "DB_PASSWORD={}",
    "aB[3kL9zQw": "DB_PASSWORD_RO={}",
    "/k8Zq2LmX9vT": '{{pass: "{}"}}',
    "quartzotter": "root:{}@tcp(db:3306)/app",
    "tundra-falcon": "CREATE USER app IDENTIFIED BY '{}';",
    "violet harbor": "define('DB_PASSWORD', '{}');",
    "glacier_ember": '{{"name": "DB_PASSWORD", "value": "{}"}}',
    "z7qk2xv9mw4t": "curl -b 'sessionid={}' example.com",
    "Walnut#1987": "sqlcmd -S db -U sa -P {}",
    "Pepper@2011": "use {} as the password",
    "maplejuniper": "db:\n  password:\n    {}",
}
PASTED = [form.format(secret) for secret, form in FORMS.items()]


def leaked(text):
    return [secret for secret in FORMS if survives(secret, text, 6)]


def test_through_the_hooks(user):
    everything = "\n".join(PASTED)
    session = user.session()
    session.start()
    session.prompt(f"{TALK}. It fails with {PASTED[0]} set.\n{everything}")
    session.write("db.py")
    session.tool("TaskCreate", {"subject": f"Try {PASTED[1]}"})
    session.stop(f"I tried these:\n{everything}\nDecision: Connect as {PASTED[3]}\nBlocker: {PASTED[8]} is refused")
    user.run("remember", f"Always {PASTED[9]}")

    told = user.resume()
    assert "Move the password to 1Password" in told.context
    assert "root:[redacted]@tcp(db:3306)/app" in told.context
    assert TALK.encode() in user.stored()
    assert leaked(told.context + told.notice + user.stored().decode(errors="replace")) == []
    assert user.errors() == ""
