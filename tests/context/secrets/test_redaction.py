import base64
import hashlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from patchexplainer.model.context.secrets import REDACTED, redact
from patchexplainer.model.context.secrets.redaction import syntax_of


def noise(length, seed="a"):
    """Random-looking text, made here so that no scanner takes this file for a leak."""
    encoded = base64.b64encode(hashlib.shake_128(seed.encode()).digest(length * 2)).decode()
    return encoded.replace("+", "").replace("/", "")[:length]


TOKENS = [
    "ghp_" + noise(36),
    "ghs_" + noise(20) + "." + noise(60),
    "github_pat_" + noise(22) + "_" + noise(59),
    "glpat-" + noise(20),
    "AKIA" + noise(16).upper(),
    "AIza" + noise(35),
    "xoxb-123456789012-" + noise(24),
    "sk_live_" + noise(24),
    "sk-" + noise(48),
    "sk-proj-" + noise(20) + "_" + noise(40),
    "hf_" + noise(34),
    "npm_" + noise(36),
    "eyJ" + noise(30) + ".eyJ" + noise(50) + "." + noise(43),
]


@pytest.mark.parametrize("token", TOKENS)
@pytest.mark.parametrize("around", ["{}", "-{}", 'x("{}")', "use {} here", r"a\n{}", "my-{}"])
def test_known_tokens_go_wherever_they_stand(token, around):
    assert redact(around.format(token)) == around.format(REDACTED)


@pytest.mark.parametrize(
    ("line", "secret"),
    [
        ('password = "{}"', "hunter2"),
        ("DB_PASSWORD={}", "swordfish"),
        ("  password: {}", "hunter22"),
        ("  password: {}", "correct-horse-battery"),
        ('"clientSecret": "{}",', "open-sesame"),
        ('SECRET_KEY = "{}"', "super-secret-value"),
        ('api_key: str = "{}"', noise(32)),
        ('token := "{}"', noise(20)),
        ("aws_secret_access_key = {}", noise(20) + "/" + noise(19, "b")),
        ("export DEPLOY_TOKEN={}", "0123456789abcdef0123"),
        ("headers['X-Api-Key'] = '{}'", noise(24)),
        ('set("X-Api-Key", "{}")', noise(24)),
        ('#define API_TOKEN "{}"', noise(24)),
        ("<password>{}</password>", "s3cr3t!x"),
        ('key = "Server=db;Password={};"', "Pa55w0rd!"),
        ("https://example.com/?access_token={}&page=2", noise(24)),
        ("postgres://app:{}@db/main", "p@ss"),
        ("mysql -u root -p{} app", "letmein"),
        ("Authorization: Basic {}", base64.b64encode(b"app:sunshinedragon").decode()),
        ("redis://:{}@cache", "letmein"),
        ("https://{}@example.com/repo.git", noise(32)),
        ("Authorization: Bearer {}", noise(40)),
        ("https://hooks.slack.com/services/{}", "T0000/B0000/" + noise(24)),
        ('passphrase = "{}"', "four words are enough"),
        ("ADMIN_PIN = {}", "48291736"),
        ('{{"pinCode": "{}"}}', "4829"),
        ('token = "{}"', noise(5000)),
    ],
)
def test_only_the_secret_goes(line, secret):
    assert redact(line.format(secret)) == line.format(REDACTED)


@pytest.mark.parametrize(
    "line",
    [
        "token = next_token",
        "token = self.lexer.peek2()",
        "password = request.form['password']",
        "password: str = None",
        "connect(password=password1, token=args.token)",
        'PASSWORD = "password"',
        'ACCESS_TOKEN = "access_token"',
        'npmTokenSecret: "NPM_TOKEN"',
        'password: "Enter your password"',
        'print("password: " + hidden + "!")',
        "token: ${{ secrets.GITHUB_TOKEN }}",
        "PASSWORD=$DB_PASSWORD",
        '"@scope/password": "^5.1.1"',
        'key = "Content-Security-Policy"',
        'token = "identifier"',
        "Password: b64Pwd,",
        "cfg.ClientAuth = tls.VerifyClientCertIfGiven",
        "[secret]: https://example.com/docs",
        "use crate::secret::Store2;",
        "max_token = 100000",
        "LED_PIN = 13",
        "spin = 10000",
        'SORT_KEYS = ["name", "created_at"]',
        "'password' => ['required', 'confirmed'],",
        "Support postgres://user:password@host URLs",
        "secret: Vec<u8>,",
        "if password == other_password:",
        'qop="auth", algorithm=MD5',
        "ssh://git@example.com:22/a.git",
        "postgres://{user}:{password}@{host}",
        "http://localhost:8080/@scope/name",
        "sk-learn-compatible-estimator-v2",
        "Basic authentication-scheme support",
        "uses: actions/checkout@" + hashlib.sha1(b"").hexdigest(),
        hashlib.sha256(b"").hexdigest(),
        'if line == "-----BEGIN PRIVATE KEY-----":\n    return parse(rest)\nreturn None',
    ],
)
def test_ordinary_code_is_untouched(line):
    assert redact(line) == line


GENERATED, CHOSEN = "Zq8vT3mK9xLw2RbN7cYd", "sunshinedragon"
FORMS = {
    "app.py": [
        'PASSWORD_PROD = "{}"',
        'DB_PASSWORD_REPLICA = "{}"',
        'REDIS_PASS = "{}"',
        'API_KEY: Optional[str] = "{}"',
        'password: SecretStr = SecretStr("{}")',
        'password = os.environ.get("DB_PASSWORD", "{}")',
        'secret = os.getenv("APP_SECRET") or "{}"',
        'password = given or "{}"',
        'PASSWORD = (\n    "{}"\n)',
        'password = """{}"""',
        "connect(user='app', passwd=b'{}')",
        'if password == "{}":',
        'get(url, auth=("app", "{}"))',
        'parser.add_argument("--password", default="{}")',
        'run(["tool", "--password", "{}"])',
        'url = "host=db password={} port=5432"',
        "# password: {}",
    ],
    "app.ts": [
        'const key = process.env.API_KEY || "{}";',
        "const pw = process.env['SMTP_PASS'] ?? `{}`;",
        'const mail = {{ user: "app", pass: "{}" }};',
        'const body = "{{\\"password\\": \\"{}\\"}}";',
    ],
    "App.java": [
        'source.setPassword("{}");',
        'builder.password("{}").build();',
        'props.put("db.password", "{}");',
        'char[] keyStorePassword = "{}".toCharArray();',
        '@Value("${{db.password:{}}}")',
    ],
    "app.go": ['var jwtSecret = []byte("{}")', 'const dbPass string = "{}"'],
    "app.rs": ['const PASSWORD: &str = "{}";', 'env::var("DB_PASSWORD").unwrap_or("{}".into())'],
    "app.rb": ['ENV.fetch("DB_PASSWORD") {{ "{}" }}', ":password => '{}'"],
    "raw.rs": ['const SECRET: &str = r#"{}"#;'],
    "app.kt": ['val password by lazy {{ "{}" }}', 'val apiKeys = listOf("{}")'],
    "lists.py": ['API_KEYS = [\n    "{0}",\n    "{0}",\n]', 'PASSWORDS: set[str] = {{"{}"}}'],
    "wifi.h": ['#define WIFI_PSK "{}"'],
    "app.php": ["define('DB_PASSWORD', '{}');"],
    "app.c": ['#define WIFI_PASS "{}"', 'char password[] = "{}";'],
    "app.yml": [
        "password: {}",
        "  password: {}  # for now",
        "- name: DB_PASSWORD\n  value: {}",
        '- name: DB_PASSWORD\n  value: "{}"',
        "password: >-\n  {}",
        "  - POSTGRES_PASSWORD={}",
        "PGPASSWORD: {}",
    ],
    "app.json": ['{{"name": "DB_PASSWORD", "value": "{}"}}'],
    "app.xml": [
        "<password>{}</password>",
        '<add key="DbPassword" value="{}"/>',
        '<property name="password">{}</property>',
        "<key>Password</key>\n<string>{}</string>",
    ],
    "app.tf": ['variable "db_password" {{\n  type = string\n  default = "{}"\n}}'],
    "app.sql": ["CREATE USER app IDENTIFIED BY '{}';", "ALTER ROLE app WITH PASSWORD '{}';"],
    "app.properties": ["spring.datasource.password = {}"],
    "redis.conf": ["requirepass {}"],
    ".netrc": ["machine example.com login app password {}"],
    "Dockerfile": ["ENV DB_PASSWORD {}", "ARG DB_PASSWORD={}", "ENV A=1 DB_PASS={} B=2"],
    "run.sh": [
        "tool --password {} --verbose",
        "tool --db-password={}",
        "java -Ddb.password={} App",
        "PGPASSWORD={} psql",
        'x="${{DB_PASSWORD:-{}}}"',
        "curl -u app:{} $URL",
    ],
    "README.md": ["password: {}", "Run `tool --password {}`."],
}


@pytest.mark.parametrize("secret", [GENERATED, CHOSEN])
@pytest.mark.parametrize(("path", "form"), [(p, form) for p in FORMS for form in FORMS[p]])
def test_each_way_of_giving_a_value_to_a_name(path, form, secret):
    assert redact(form.format(secret), syntax_of(path)) == form.format(REDACTED)


@pytest.mark.parametrize(
    "secret",
    [
        "$uperS3cret!",
        "$ecretvalue",
        "#hash4tag",
        "*star*gazer9",
        "%percent77",
        "<lessthan3",
        "^caret^top",
        "plum ladder violin harbour",
        "Plum Ladder Violin",
        "My dog has 4 fleas",
        "it's-mine-77",
        "pässwörtchen7",
        "48151623",
        "{q7Z$(xK2<%w9Vf",
    ],
)
@pytest.mark.parametrize("form", ['DB_PASSWORD = "{}"', 'setPassword("{}")'])
def test_a_password_may_hold_any_character(form, secret):
    assert redact(form.format(secret)) == form.format(REDACTED)


@pytest.mark.parametrize(
    "form",
    ['STRIPE_KEY = "{}"', 'X = "{}"', "connect(host, '{}')", "v: {}", "/hooks/{}/run", "Use {}."],
)
def test_a_generated_value_goes_whatever_it_is_called(form):
    assert redact(form.format(GENERATED)) == form.format(REDACTED)


@pytest.mark.parametrize(
    "text",
    [
        "Fix Basic AuthenticationV2Handler crash",
        "Add Bearer OAuth2TokenIntrospector support",
        "Rename token X509CertificateV3Parser",
        "Drop Basic HTTP2ServerAuthFilter and Token Base64URLEncoderImpl",
        "Use Bearer authentication/authorization headers",
        "Move token src/auth/v2/handler.py",
        "Support Basic auth_v2_handler_factory",
        "password: reset the counter after a login",
        "fix(auth): OAuth2 tokens expire early",
        "secret: rotate",
        "Add --password option to the importer",
        "Document --api-key authentication",
        "Set the token: v2 clients need it",
        "Call _mm256_permute2f128_ps in getX509CertsById",
        "Prefer TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256",
        "Bump golang.org/x/net to v0.0.0-20310405102030-9f2c7a1e5b3d",
        "Fix GHSA-9f2c-x7q4-m3vw in the parser",
    ],
)
def test_prose_and_identifiers_stay(text):
    assert redact(text) == text


@pytest.mark.parametrize(
    ("path", "line"),
    [
        ("app.py", 'password = os.environ.get("DB_PASSWORD")'),
        ("app.py", 'password = getpass("Password: ")'),
        ("app.py", 'fields = ["user", "password", "email"]'),
        ("app.py", 'PASSWORD_FIELD = "pass1"'),
        ("app.py", 'PASSWORD_HASHER = "argon2"'),
        ("app.py", 'CACHE_KEY = "user-profile-v2"'),
        ("app.py", 'FIRST_PASS = "inline"'),
        ("app.py", 'max_tokens = "4096"'),
        ("app.py", "    password: SomeModel"),
        ("app.py", "    password=something,"),
        ("app.py", 'mode = "password" if hidden else "text"'),
        ("app.ts", 'const type = shown ? "password" : "plain";'),
        ("app.ts", 'fetch(url, { credentials: "same-origin" });'),
        ("app.yml", "secretName: registry-login"),
        ("app.yml", "password: ${DB_PASSWORD}"),
        ("app.yml", "password: *shared"),
        ("app.yml", "id-token: write"),
        ("app.yml", "- name: DB_PASSWORD\n  valueFrom:\n    secretKeyRef:"),
        ("nginx.conf", "proxy_pass backend;"),
        ("run.sh", 'tool --password "$password" --token-file token.txt'),
        ("run.sh", "docker login --password-stdin registry"),
        ("yarn.lock", f"  integrity sha512-{noise(86)}=="),
        ("go.sum", f"example.com/a v1.0.0 h1:{noise(43)}="),
    ],
)
def test_code_about_secrets_stays(path, line):
    assert redact(line, syntax_of(path)) == line


KEY = [noise(64, "1"), noise(64, "2"), noise(22, "3") + "=="]
PEM = ["-----BEGIN RSA PRIVATE KEY-----", *KEY, "-----END RSA PRIVATE KEY-----"]


@pytest.mark.parametrize("form", ["{}", "+{}", "-{}", "+    {}\r", '+  "{}\\n" +', " # {}"])
def test_a_private_key_goes_and_the_diff_keeps_its_shape(form):
    lines = [form.format(line) for line in PEM] + ["+after()"]
    result = redact("\n".join(lines)).split("\n")
    assert result == [lines[0], *[form.format(REDACTED)] * 3, *lines[-2:]]


def test_a_private_key_on_one_line_or_without_its_header_goes():
    for text in ('{"pem": "' + r"\n".join(PEM) + '"}', "\n".join(KEY[:2])):
        assert not any(part[:20] in redact(text) for part in KEY)


PIECES = [*PEM, *TOKENS, "password", "token", " = ", ": ", '"', "'", "\n", "\r\n", "://", "@", "a1"]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=30).map("".join))
def test_lines_are_kept(text):
    assert redact(text).count("\n") == text.count("\n")
