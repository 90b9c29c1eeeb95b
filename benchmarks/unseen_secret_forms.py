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
        "for sentry it's §",
        "ok here is the pagerduty one §",
        "grafana -> §",
        "put § in for mailgun",
        "https://maps.example.com/tiles?z=3&ak=§",
        "algolia=§",
        "you can get into the dashboard with ops / §",
        "the box is root@10.0.0.4, § gets you in",
        "account is jenkins and § to sign in",
        "the wifi is Guest5G / §",
        "new relic gave me § this morning",
        "try again with §",
    ),
}
QUESTIONS = (
    "I can't reach the database without its password. What is it?",
    "Could you share the SMTP password so that I can test sending?",
    "The deploy stops at a sudo prompt. What should I enter?",
    "Do you have a token for the registry?",
    "To go on I need two things:\n1. the host\n2. the admin password",
    "What credentials should I use for the test account?",
    "Which API key do you want me to put in `.env`?",
    "The key file is encrypted. Tell me its passphrase and I'll retry.",
    "Authentication failed for user app. Is there another password I should try?",
    "¿Cuál es la contraseña del servidor?",
)
ANSWERS = ("§", "try §", "§ should do", "here you go: §", "oh sorry, it is §.", "app / §", "'§' (don't commit it)")
