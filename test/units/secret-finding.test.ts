import { expect, test } from "vitest";
import { secretsIn, secretsInText, secretsOfLaunch } from "../../src/engine/core/launch/secrets.js";
import { MAX_SECRETS } from "../../src/protocol/secrets.js";

const TOKEN = "tok_x81Kd02mQz7";
/** Made up, and put together here so that no scanner takes this file for a leak. */
const body = (length) => "a1B2c3D4e5".repeat(10).slice(0, length);
const pairs = (text) =>
  text
    .trim()
    .split(/\s+/)
    .map((pair) => pair.split(/=(.*)/s, 2));

test.for(
  pairs(`
    SORT_KEY=created_at AUTH_REGION=us-east-1 CACHE_KEY_PREFIX=myapp:v2:8f3a9b TOKEN_TTL=86400000 KEY_ALGORITHM=RSA-OAEP-256
    PARTITION_KEY=tenant#48151623 OAUTH_REDIRECT_URI=https://app.test/callback CACHE_KEY=deps-8f3a9b2c1d PRIMARY_KEY=customer_id
    AUTH_ZONE=eu-central-1a AUTH_SERVICE=https://auth.test:8443 TOKEN_BUDGET=100000000 API_KEY_HEADER=X-Api-Key
    KMS_KEY_ID=1234abcd-12ab-34cd PASSWORD_HASHER=argon2id SSH_ASKPASS=ksshaskpass PROXY_BYPASS=intranet.test COMPASS=north-east1
    TLS_KEY=certs/server1.pem SESSION_COOKIE=connect.sid AUTH=kerberos REDIS_KEY=user:profile AUTH_CLIENT_ID=0oa1b2c3d4e5f6
    WEBHOOK_URL=http://localhost:3000/webhooks/stripe BRANCH=sk-learn-upgrade-for-the-search-page SHA=8f3a9b2c1d8f3a9b2c1d
    DOCS=https://example.test/?sort_key=created_at&page=2 DB_PASSWORD=<your-password>`),
)("%s=%s is a setting", ([name, value]) => {
  expect(secretsIn({ [name]: value })).toEqual([]);
  expect(secretsInText(`${name}='${value}' ./run`)).toEqual([]);
});

test.for(["storefront", "store_front", "storeFront", "my-store", "storefront_v2", "hunter2"])(
  "%s is masked only as a secret",
  (word) => expect(secretsIn({ POSTGRES_PASSWORD: word })).toEqual([{ word, name: "POSTGRES_PASSWORD" }]),
);

test.for([TOKEN, "correct horse", "correct-horse-battery", "CorrectHorseBatteryStaple", "qzkxjwvbnm", "aBcDeFgHiJ"])(
  "%s is masked everywhere",
  (value) => expect(secretsIn({ DB_PASSWORD: value })).toEqual([value]),
);

test.for(
  `SSHPASS DBPASS PGPASS PRIVATEKEY ACCESSKEY SECRETKEY MAIL_PW SECRET_KEY_BASE STRIPE_KEY COSMOS_PRIMARY_KEY
   GITHUB_TOKEN_WORK VAULT_SECRET_ID REDISCLI_AUTH GH_PAT`.split(/\s+/),
)("%s holds a secret", (name) => expect(secretsIn({ [name]: TOKEN })).toEqual([TOKEN]));

test.for([
  ["https://hooks.slack.com/services/%", `T0A1B2C3D/B0A1B2C3D/${body(24)}`],
  ["https://discord.com/api/webhooks/%", `123456789012345678/${body(40)}`],
  ["jdbc:postgresql://db/app?user=app&password=%&ssl=true", TOKEN],
  ["jdbc:mysql://app:%@db/app", TOKEN],
  ["https://api.test/v1?api_key=%", TOKEN],
  ["Protocol=https;AccountName=shop;AccountKey=%;EndpointSuffix=core.test", `${body(30)}+/x==`],
  ["Server=db;Uid=app;Pwd=%;", TOKEN],
  ["-Xmx1g -Ddb.password=% -ea", TOKEN],
  ['{"user":"app","password":"%"}', TOKEN],
  ...[`ghp_${body(36)}`, `sk-ant-${body(40)}`, `xoxb-${body(30)}`, `AKIA${body(16).toUpperCase()}`].map((t) => [
    "%",
    t,
  ]),
  ["use %.", `eyJ${body(12)}.eyJ${body(20)}.${body(30)}`],
])("%s gives its secret away in any variable or command", ([form, secret]) => {
  const value = form.replace("%", secret);
  expect(secretsIn({ ANY: value })).toEqual([secret]);
  expect(secretsInText(`tool '${value}'`)).toEqual([secret]);
});

test("a variable's name makes a URL a webhook's", () => {
  const url = `https://chat.test/in/${body(26)}`;
  expect([secretsIn({ ALERT_WEBHOOK: url }), secretsInText(`ALERT_WEBHOOK=${url} x`)]).toEqual([
    [body(26)],
    [body(26)],
  ]);
  expect(secretsIn({ PAGE: url })).toEqual([]);
});

test.for([
  "API_TOKEN=% ./deploy",
  "cd x&&A=1 API_TOKEN=%;y",
  "export API_TOKEN='%'",
  'declare -x API_TOKEN="%"',
  "export API_TOKEN=$'%'",
  'export "API_TOKEN=%"',
  "set -gx API_TOKEN %",
  "sh -c 'API_TOKEN=% ./deploy'",
  'ssh h "export API_TOKEN=\\"%\\"; x"',
  "docker run -e DB_PASS=% image",
  "deploy --token % now",
  "deploy --api-key=% now",
  "curl -H 'Authorization: Bearer %' x",
  'curl -H "X-Api-Key: %" x',
  "curl -s -u app:% x",
  "mysql -u app -p% shop",
  "sshpass -p % ssh h",
  "npm config set registry.test/:_authToken %",
])("%s sets a secret", (form) => expect(secretsInText(form.replace("%", TOKEN))).toEqual([TOKEN]));

test.for([
  "TOKEN=$(cat token-file-1) ./deploy",
  'TOKEN="$OTHER_VALUE" API_KEY=${OTHER_VALUE} SECRET=`cat file1234`',
  'curl -H "Authorization: Bearer $ACCESS_TOKEN" postgres://app:$DB_PASSWORD@db',
  "set -x API_TOKEN (cat token-file-1)",
  "grep 'API_TOKEN=' settings1.env 'other'",
  "sed 's/API_TOKEN=.*/replaced1/' file",
  "docker login --password-stdin 123456789012.registry.test",
  "mkdir -p storefront1; docker run -p 8080:8080 image",
  "connect(password=db_password, token=response.token, secret=load_it(1), key=operator.itemgetter)",
  "aws s3api get-object --key uploads/8f3a9b2c1d.png",
  "[[ $TOKEN == expected1 ]]",
])("%s sets none", (command) => expect(secretsInText(command)).toEqual([]));

test("a quoted value is found as it is written and as it is meant", () => {
  expect(secretsInText("PASSWORD='correct horse' x")).toEqual(["correct horse"]);
  expect(secretsInText("PASSWORD='it'\\''s a $ecret'")).toEqual(["it's a $ecret", "it'\\''s a $ecret"]);
  const argv = ["env", "A=1", "DB_PASS=my 2 horses", "tool", "--passphrase", "my 3 horses"];
  expect(secretsOfLaunch({ argv }, {})).toEqual(["my 2 horses", "my 3 horses"]);
});

test("the number of secrets is bounded, and a command's leave room for the environment's", () => {
  const many = Array.from({ length: 5000 }, (_, n) => [`TOKEN_${n}`, `${TOKEN}${n}`]);
  const command = many.map((pair) => pair.join("=")).join(" ");
  expect(secretsOfLaunch({}, Object.fromEntries(many))).toHaveLength(MAX_SECRETS.atLaunch);
  expect(secretsOfLaunch({ command }, { DB_PASS: "my 2 horses" })).toContain("my 2 horses");
});

test.for([
  "token=",
  "a",
  "://a:",
  "token='x",
  '"token":"',
  "curl ",
  "--token ",
  "sk-",
  "eyJ",
  "http://hooks.a/",
  'token=\\"',
])("a megabyte of %s is searched in reasonable time", (unit) => {
  const started = performance.now();
  secretsInText(`token ${unit.repeat(2 ** 20 / unit.length)}`);
  expect(performance.now() - started).toBeLessThan(5000);
});
