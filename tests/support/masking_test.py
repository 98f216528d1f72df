import random
import string

import pytest

from fdd_hooks.support import masking, text

SECRET = 'hunter2x-marked'
BEGIN, END = (f'-----{word} RSA PRIVATE KEY-----' for word in ('BEGIN', 'END'))
SPELLINGS = """
curl -H 'Authorization: Bearer @@' https://example.test
curl -H Authorization: Bearer @@ https://example.test
curl -H "authorization: token @@"
curl -H "Authorization: ApiKey @@"
curl -H "Proxy-Authorization: Basic @@"
curl -H 'X-Api-Key: @@'
curl -H 'X-Auth-Key: @@'
curl -H 'PRIVATE-TOKEN: @@'
curl -H 'Cookie: a=b; session=@@'
curl -u me:@@ https://example.test
curl -su 'me@example.test:@@'
curl --user=me:@@
curl -d '{"password": "@@"}'
curl -d "{\\"client_secret\\":\\"@@\\"}"
curl 'https://example.test/a?b=1&access_token=@@&c=2'
curl https://example.test/a?key=@@
git clone https://me:@@@example.test/a.git
git clone https://@@@example.test/a.git
psql postgres://me:a/@@@db:5432/app
redis-cli -u redis://:@@@db
TOKEN=@@ make
export GITHUB_TOKEN="@@"
PGPASSWORD=@@ psql
DB_PASS='two @@' make
STRIPE_KEY=@@
SECRET_KEY_BASE=@@
AWS_SECRET_ACCESS_KEY=@@ aws s3 ls
$env:API_TOKEN = "@@"
deploy --password @@
deploy --password=@@
deploy --api-key '@@'
deploy --client-secret @@ --yes
deploy -token @@
mysql -u root -p@@ app
sshpass -p @@ ssh host
docker login -u me -p @@ host
echo @@ | docker login --password-stdin
redis-cli -h db -a @@
gh secret set NAME --body @@
kubectl create secret generic a --from-literal=b=@@
aws configure set aws_secret_access_key @@
npm config set //host/:_authToken @@
openssl rsa -passin pass:@@
machine host login me password @@
CREATE USER a WITH PASSWORD '@@';
password = "@@"  # TODO
password: str = '@@'
password = @@
const apiKey = '@@';
os.environ['API_TOKEN'] = b"@@"
headers = {'Authorization': 'Bearer @@'}
  db_password: @@
<password>@@</password>
Server=db;Password=@@;
ghp_@@
T='@@'; curl -H "Authorization: Bearer $T"
curl -b 'session=@@' https://example.test
http -a me:@@ example.test
twine upload -u __token__ -p @@
vault login @@
ldapsearch -D me -w @@
keytool -storepass @@
ConvertTo-SecureString "@@" -AsPlainText
curl https://discord.com/api/webhooks/1/@@
curl https://api.telegram.org/bot1:@@/getMe
if password == '@@':
token: @@ and more
htpasswd -b users me @@
htpasswd -B -C 10 -cb users me '@@'
htpasswd -nb me @@ > users
lftp -u me,@@ host
lftp -e 'ls; bye' -u "me,@@" host
smbclient //host/share -U me%@@
smbclient --user='corp/me%@@' //host/share
echo me:@@ | chpasswd
echo "me:@@" | sudo chpasswd
chpasswd <<< 'me:@@'
openssl enc -aes-256-cbc -k @@ -in a
openssl enc -aes-256-cbc -pass pass:@@
openssl enc -aes-256-cbc -pass 'pass:@@'
openssl pkcs12 -export -passout pass:@@
requests.get(url, auth=('me', '@@'))
requests.get(url, auth=(user, "@@"))
requests.get(url, auth=HTTPBasicAuth('me', '@@'))
"""
HARMLESS = """
npm install left-pad
git push -u origin main:main
git reset --hard 0123456789abcdef0a1b2c3d4e5f60718293a4b5
uses: actions/checkout@0123456789abcdef0a1b2c3d4e5f60718293a4b5
git clone ssh://git@example.test:22/a.git
curl http://localhost:8080/a@b
docker run -u 1000:1000 -p 80:80 image
docker login --password-stdin host
curl -H "Authorization: Bearer $TOKEN"
deploy --token "$TOKEN" --token-file a.txt
TOKEN=${OTHER} PASSWORD_FILE=/run/a make
mkdir -p a/b && git add -p
token = read_token()  # type: ignore
def login(token: str, password: str) -> None:
password = os.environ['PASSWORD']
sorted(rows, key=len)
max_tokens=100, tokenizer=fast, primary_key=True
lacks /password=\\w+/
print(getUserAccountBalanceFromTheV2Endpoint(base64EncodedSha256Digest))
pytest tests/auth/token_test.py::test_expiry
author: me
auth: handle expired sessions
feat: add bearer authentication
fatal: bad object 9f3a1c7be02d4468a1b5c3e7d9f01234abcd5678
rm src/GetHTTPSURLForAWSS3Bucket.java dist/index-9f3a1c7be02d4468a1b5.js
--- PASS: TestLogin (0.00s)
KEY_ENTER = 13
const token = await getToken();
connect(password=password, token=args.token)
if token == other:
function check(token: any) {
print("token:", token)
npm run auth:migrate
rsync -avu host:/srv/a .
gh auth login -p https
ASIA_PACIFIC_REGION = 1
htpasswd -c users me
htpasswd -b users me "$PASSWORD"
lftp -u me host
smbclient -U me //host/share
echo "me:$PASSWORD" | chpasswd
openssl req -new -newkey rsa:2048 -out a.csr
requests.get(url, auth=(user, password))
"""


@pytest.mark.parametrize('spelling', SPELLINGS.strip().split('\n'))
def test_a_credential_is_masked(spelling):
    line = spelling.replace('@@', SECRET, 1)
    masked = masking.mask(line)
    assert 'hunter' not in masked and 'marked' not in masked and masking.MASK in masked
    assert masking.mask(masked) == masked


@pytest.mark.parametrize('start', ['TOKEN="', 'https://me:', 'a --password ', 'curl -u me:'])
def test_the_start_of_a_secret_that_was_cut_short(start):
    assert 'hunter' not in masking.mask(text.shorten(f'{start}{SECRET}@host"', len(start) + 12))


@pytest.mark.parametrize('line', HARMLESS.strip().split('\n'))
def test_other_text_stays_as_it_is(line):
    assert masking.mask(line) == line


def test_the_words_around_a_secret_stay():
    line = f"TOKEN={SECRET} curl -H 'Authorization: Bearer {SECRET}' https://me:{SECRET}@host/a"
    assert masking.mask(line) == line.replace(SECRET, '***')


@pytest.mark.parametrize('joint', ['\n', '\\n', ' ', '\\n"\nb"'])
@pytest.mark.parametrize('end', [END, ''])
def test_a_private_key(joint, end):
    key = joint.join([BEGIN, 'MARKEDMARKEDMARKED', end])
    assert masking.holds_key(key) and 'MARKED' not in masking.mask(key)


def test_code_that_only_names_a_key():
    line = f"if text.startswith('{BEGIN}'):"
    assert not masking.holds_key(line) and masking.mask(line) == line


@pytest.mark.parametrize('letters', ['0123456789abcdef', string.ascii_letters + string.digits])
def test_nearly_every_random_token_of_an_unknown_maker(letters):
    dice = random.Random(1)
    tokens = [''.join(dice.choices(letters, k=32)) for _ in range(200)]
    assert sum(token in masking.mask(f'call acme_{token}') for token in tokens) <= 2
