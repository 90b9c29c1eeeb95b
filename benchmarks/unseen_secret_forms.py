"""Forms that were written after the masking rules were settled.

The rate stands for what nobody foresaw, so write a new set after changing rules to fit these. One form is an
exception already: the nested `"adminPassword": {"value": ...}` leaked at first.
"""

SYNTAX = {
    "settings": (
        "PGADMIN_DEFAULT_PASSWORD=§",
        "N8N_ENCRYPTION_KEY: §",
        "RESTIC_PASSWORD='§' restic snapshots",
        'readonly BACKUP_PASSPHRASE="§"',
        "[mail]\nhost = smtp.example.com\nsmtp_pwd = §",
        "hibernate.connection.password = §",
        "LDAPBindPassword §",
        "tlsKeyPassword: '§'",
        "registries:\n  - host: r.example.com\n    credentials:\n      password: §",
        "parameters:\n  - name: adminPassword\n    default: §",
        "auth_basic_user = app\nauth_basic_pass = §",
        "snmp-server community § RO",
        "wifi-sec.psk §",
        'key "transfer" { algorithm hmac-sha256; secret "§"; };',
        "app * § *",
        '{"parameters": {"adminPassword": {"value": "§"}}}',
        '{"Username": "app", "Secret": "§"}',
        '{"db": {"dialect": "pg", "pw": "§"}}',
        '<Property Name="Password" Value="§"/>',
        "<bindPassword>§</bindPassword>",
    ),
    "code": (
        'var smtpPassword = "§";',
        'password: "§".to_string(),',
        'const char *wifi_pass = "§";',
        "EMAIL_HOST_PASSWORD = '§'",
        'builder.Password = "§";',
        'keyStore.load(stream, "§".toCharArray());',
        "$mail->Password = '§';",
        'ssh.connect("host", username="app", password="§")',
        'local password = "§"',
        "new Client({ secretKey: '§' })",
        'ldap.simple_bind_s("cn=admin", "§")',
        'viper.SetDefault("db.password", "§")',
    ),
    "commands and strings": (
        "CREATE USER app WITH LOGIN PASSWORD '§' VALID UNTIL 'infinity';",
        "ALTER USER app IDENTIFIED WITH mysql_native_password BY '§';",
        "CREATE SUBSCRIPTION s CONNECTION 'host=db password=§' PUBLICATION p;",
        "kubectl create secret docker-registry r --docker-password='§'",
        "pulumi config set --secret dbPassword '§'",
        "wp config create --dbuser=app --dbpass='§'",
        "gitlab-runner register --registration-token '§'",
        "mongodump --uri 'mongodb://app:§@db:27017'",
        "jarsigner -keypass '§' app.jar key",
        "sqlpackage /TargetPassword:'§' /Action:Publish",
        "xfreerdp /u:app /p:'§' /v:host",
        "cmdkey /add:host /user:app /pass:§",
        "rediss://:§@cache.example.com:6380",
        "smtps://app%40example.com:§@mail.example.com:465",
        "X-Goog-Api-Key: §",
        "GET /v1/items?api_key=§ HTTP/1.1",
    ),
}
PROSE = {
    "prose": (
        "the password on the bastion is § by the way",
        "Use the admin account, its password is §.",
        "I already tried § as the password and it was refused",
        "the service account has the password §",
        "unlock it with passphrase §",
        "Credentials for staging: deploy / §",
        "my token: §",
        "We rotated the DB password this morning, the new one is §",
        "Password (case sensitive): §",
        "It wants a password. §",
        "make § the password for the demo user",
        "A senha é §",
    ),
}
# Here nothing names a secret, or only loosely.
TALK = {
    "talk": (
        "sendgrid wants § in the header",
        "plug § into the stripe settings",
        "my honeycomb thing is §",
        "https://geo.example.com/v1/lookup?city=Turku&app_id=§",
        "BUGSNAG=§ yarn build",
        "portal is at admin.example.com, carol / §",
        "ssh pi@10.0.0.9 and when it asks, §",
        "they mailed me this: §",
        "the router takes § now",
        "switch prod over to § please",
        "opsgenie: §",
        "§ <- works for the staging api",
    ),
}
QUESTIONS = (
    "psql wants a password for user report. Which one should I give it?",
    "Can you give me the token from the dashboard?",
    "The archive is encrypted. How do I open it?",
    "Before I continue, please provide the client secret.",
    "Access denied. Has the root password changed?",
    "What's the login for the admin panel?",
    "I'm blocked on the keystore passphrase. Send it over when you can.",
    "Done with the form.\n\n**One question:** what is the Redis password in staging?",
    "The API returns 401, so the key must be stale. Do you have a newer one?",
    "Wie lautet das Passwort für den Server?",
)
ANSWERS = ("§", "use §", "§ I think", "that would be §", "it's §, thanks", "root:§", '"§"')
