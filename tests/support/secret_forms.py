"""Made-up secrets of many shapes, in the forms that configuration files, commands and people give them.

In a form, `§` stands for the secret.
"""

import random
import string
import uuid

from tests.support.credentials import ALNUM, BASE64, HEX, Credential, survives

_WORDS = ("maple", "otter", "quartz", "harbor", "violet", "tundra", "falcon", "pepper", "glacier", "walnut", "ember")
_SYMBOLS = "!#$%&()*+,-./:;<=>?@[]^_{|}~"


def _draw(rng, alphabet, length):
    return "".join(rng.choices(alphabet, k=length))


SHAPES = {
    "word and year": lambda rng: (
        rng.choice(_WORDS).title() + rng.choice(("%d", "%d!", "(%d)!", "#%d", "@%d", "_%d")) % rng.randrange(1950, 2030)
    ),
    "letters and digits": lambda rng: _draw(rng, ALNUM, rng.randrange(10, 21)),
    "with symbols": lambda rng: _draw(rng, ALNUM + _SYMBOLS, rng.randrange(12, 25)),
    "base64": lambda rng: _draw(rng, BASE64, 22) + "==",
    "hexadecimal": lambda rng: _draw(rng, HEX, 32),
    "uuid": lambda rng: str(uuid.UUID(int=rng.getrandbits(128))),
    "digits": lambda rng: _draw(rng, string.digits, 8),
    "plain words": lambda rng: rng.choice(("", "-", "_", ".")).join(rng.sample(_WORDS, rng.randrange(1, 4))),
}

# Syntax says that these are values, so every shape is masked.
SYNTAX = {
    "env": (
        "DB_PASSWORD=§",
        "export PGPASSWORD='§'",
        "DB_HOST=db\nDB_PASSWORD_RO=§\nDB_PORT=5432",
        "DB_PASS=§\r\nPORT=1",
        "docker run -e MYSQL_ROOT_PASSWORD=§ mysql",
        'JWT_SECRET="§"',
        "SLACK_BOT_TOKEN=§ npm start",
        "set `API_KEY=§` and restart",
        '$env:SMTP_PASSWORD = "§"',
        "ENV ADMIN_PASSWORD §",
        "DB_PASSWORD=\\\n§",
        "REDIS_PASSWORD ?= §",
    ),
    "yaml": (
        "db:\n  user: app\n  password: §\n  port: 5432",
        "    POSTGRES_PASSWORD: §  # staging",
        "smtp:\n  pass: '§'",
        "db:\n  password:\n    §\n  port: 1",
        "client_secret: >-\n  §\nscope: read",
        "env:\n  - name: DB_PASSWORD\n    value: §\n  - name: PORT\n    value: '80'",
        'env:\n  - value: "§"\n    name: API_TOKEN',
        "kind: Secret\nmetadata:\n  name: db\nstringData:\n  url: §\n",
    ),
    "toml and ini": (
        '[database]\npassword = "§"',
        "[client]\nuser = app\npassword = §\nhost = db",
        "spring.datasource.password=§",
        "aws_secret_access_key = §",
        "//registry.example.com/:_authToken=§",
        "requirepass §",
        'password = """§"""',
    ),
    "json": (
        '{"user":"app","password":"§"}',
        '{pass: "§"}',
        '{"name": "DB_PASSWORD", "value": "§"}',
        '[{"value": "§", "key": "apiKey"}]',
        '{\n  "clientSecret":\n    "§"\n}',
        '{"ParameterKey": "DBPassword", "ParameterValue": "§"}',
        'curl -d "{\\"password\\": \\"§\\"}" example.com',
    ),
    "xml": (
        "<password>§</password>",
        "<db:Password>\n  §\n</db:Password>",
        '<add key="ClearTextPassword" value="§" />',
        '<property name="connection.password">§</property>',
        "<property><name>fs.secret.key</name><value>§</value></property>",
        '<user name="app" password="§"/>',
    ),
    "hcl": (
        'resource "db" "main" {\n  master_password = "§"\n}',
        'variable "db_password" {\n  type    = string\n  default = "§"\n}',
    ),
    "code": (
        "define('DB_PASSWORD', '§');",
        "$config['db']['password'] = '§';",
        "'password' => '§',",
        'dataSource.setPassword("§");',
        'os.environ.get("DB_PASSWORD", "§")',
        "const key = process.env.API_KEY || '§'",
        'apiKey := "§"',
        'if password == "§":',
        'if ("§" == password) {',
        'char password[] = "§";',
        'NSString *password = @"§";',
        'const DB_PASSWORD: &str = "§";',
        'run(["app", "--password", "§"])',
        'private_key "§";',
    ),
    "sql": (
        "CREATE USER 'app'@'%' IDENTIFIED BY '§';",
        "alter user app identified with caching_sha2_password by '§'",
        "ALTER ROLE app WITH ENCRYPTED PASSWORD '§';",
        "CREATE LOGIN app WITH PASSWORD = N'§';",
        "INSERT INTO users (name, password) VALUES ('app', '§');",
    ),
    "connection strings": (
        "postgres://app:§@db.example.com:5432/app",
        "root:§@tcp(db:3306)/app",
        "jdbc:mysql://db:3306/app?user=app&password=§",
        "jdbc:sqlserver://db;user=sa;password=§;encrypt=true",
        "jdbc:oracle:thin:app/§@//db:1521/orcl",
        "Server=db;User Id=sa;Password=§;Database=app",
        "host=db user=app password=§ dbname=app",
        "db.example.com:5432:app:app:§",
        "machine example.com login app password §",
        "machine example.com\n  login app\n  password §",
    ),
    "http": (
        "Authorization: Bearer §",
        "curl -H 'X-Api-Key: §' example.com",
        "Cookie: theme=dark; sid=§",
        "Set-Cookie: session=§; HttpOnly",
        "curl -b 'sessionid=§' example.com",
        "curl --cookie 'a=§' example.com",
        "curl -u 'app:§' example.com",
    ),
    "commands": (
        "sqlcmd -S db -U sa -P '§'",
        "mysqldump -u root -p'§' shop",
        "mongosh -u app -p '§' --host db",
        "redis-cli -h cache -a '§' ping",
        "docker login -u app -p '§' registry.example.com",
        "echo '§' | docker login -u app --password-stdin",
        "ldapsearch -D cn=admin -w '§'",
        "keytool -list -storepass '§'",
        "deploy --db-password § --force",
        "deploy --password \\\n  '§'",
        "kubectl create secret generic db --from-literal=password='§'",
        "aws configure set aws_secret_access_key §",
        "aws ssm put-parameter --name /prod/db/password --value '§'",
        "gh secret set DEPLOY_TOKEN --body '§'",
        "htpasswd -b users app '§'",
        "rabbitmqctl add_user app '§'",
        'ConvertTo-SecureString "§" -AsPlainText',
    ),
}
# Here only words say so, and a secret that reads as ordinary words may pass.
PROSE = {
    "prose": (
        "use § as the password",
        "§ is the admin password.",
        "the password is §",
        "The password for the staging db is §, thanks",
        "I changed the root password to § yesterday",
        "Here is the password:\n§",
        "the password is\n§",
        "log in with user app and password § please",
        "user: app, password: §",
        "**Password:** `§`",
        "the credentials are admin / §",
        "| user | password |\n|---|---|\n| app | § |",
        "das Passwort ist §",
        "数据库密码是§，请登录",
    ),
}


def generate(forms, seed=0):
    """Each form with a secret of each shape. A credential's kind is its family, form and shape."""
    rng = random.Random(seed)
    for family, members in forms.items():
        for form in members:
            for shape, make in SHAPES.items():
                secret = make(rng)
                yield Credential((family, form, shape), form.replace("§", secret), secret)


def leaks(credential, masked):
    """Whether five characters in a row are left of the secret."""
    return survives(credential.secret, masked, 5)
