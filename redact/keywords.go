package redact

import "strings"

// Keywords and copulas in other languages than English.
const (
	foreignPasswords = "passwort kennwort contraseña contrasena clave passe mdp senha palavra-passe wachtwoord lösenord lösenordet passord " +
		"passordet adgangskode adgangskoden salasana salasanani hasło haslo heslo jelszó " +
		"jelszavam parola parolam parolası parolă şifre şifrem şifresi sifre " +
		"sandi khẩu nenosiri пароль паролем пароля парола lozinka geslo κωδικός סיסמה הסיסמה المرور السر رمز"
	foreignTokens         = "schlüssel api-schlüssel clé jeton chave chiave sleutel klucz anahtar токен ключ api-ключ секрет"
	unspacedPasswords     = "비밀번호 비번 패스워드 암호 パスワード パスフレーズ パスコード 合言葉 密码 密碼 口令 รหัสผ่าน पासवर्ड পাসওয়ার্ড"
	unspacedTokens        = "토큰 키 시크릿 비밀키 トークン キー シークレット 鍵 パス 令牌 密钥 秘钥 密鑰 金鑰 私钥 凭证 授权码 授權碼 " + unspacedNumericCodes
	unspacedNumericCodes  = "인증번호 인증코드 핀번호 暗証番号 認証コード 確認コード 验证码 驗證碼"
	unspacedSeedPhrases   = "니모닉 시드 복구 ニーモニック シードフレーズ リカバリーフレーズ 復元フレーズ 助记词 助記詞"
	unspacedSecurityCodes = "보안코드 セキュリティコード 安全码 安全碼"
	unspacedBackupCodes   = "백업코드 복구코드 バックアップコード リカバリーコード 备用码 恢复码"
	unspacedLogins        = "账号 账户 帳號 계정 アカウント ログイン 로그인 登录"

	// unspacedKeyQualifiers precede the key of a record, and unspacedFieldSuffixes follow the name of an input field.
	unspacedKeyQualifiers = "캐시 기본 외래 정렬 파티션 번역 主 外部 複合 キャッシュ ソート パーティション プライマリ ユニーク"
	unspacedFieldSuffixes = "欄を 欄の 入力欄を 入力欄の"

	// strongCopulas bind strongly, because the common words that can follow them are listed or are in another script.
	strongCopulas = "is was 's 是 就是 为 為"
	copulas       = strongCopulas + " are be : = := => -> ： ＝ — – → ist lautet es est c'est é è är er jest je là adalah это είναι هي"
	// particles end a run of an unspaced script, and act as copulas.
	particles       = "は が を 는 은 를 을 가 이 是 为 為 成 คือ"
	unspacedEndings = "です だ でお でロ を使 に変 に設 にして 입니다 이에요 예요 이야 야 이고 임 이다 인데 으로 로 就行 就可以 登录 है"
	clauseOpeners   = "and but so if for on to btw please now then too ok thanks use try can und por y et e и"
	// changeVerbs are prefixes of the verbs after which "to" introduces a new value.
	changeVerbs = "set reset chang updat rotat änder cambi alter измени смени поменя hasło"
	// fillerWords may occur between "is" and the secret.
	fillerWords = "now just still actually currently literally simply always probably set changed reset to"
	// identifierLabels precede values that resemble secrets and are public.
	identifierLabels = "commit sha hash id uuid digest checksum branch tag pr issue ticket version revision request session trace " +
		"user username host file port line container pod"

	// loginTerms show that a line is about logging in.
	loginTerms = "login logon signin passw sudo wifi wi-fi admin root account credential /user: 로그인 계정 접속 ログイン アカウント 登录 登陆 账号 帳號"
	// hashLabels name the random values that are public.
	hashLabels         = "commit commits sha sha1 sha256 md5 hash hashes id ids uuid digest checksum fingerprint etag revision trace tx transaction"
	unspacedHashLabels = "커밋 해시 체크섬 コミット ハッシュ チェックサム 提交 哈希 校验"

	// technicalTerms are words with digits that are not secrets, as are numbers with units and numberedPrefixes with numbers.
	technicalTerms = "web3 web3auth k8s i18n l10n a11y e2e b2b p2p log4j neo4j 1password " +
		"oauth2-proxy win32 arm64 amd64 x86_64 sqlite3 boto3 route53 h2c"
	units            = "s k m h d x b kb mb gb px st nd rd th fa bit byte char character digit min sec hour day"
	numberedPrefixes = "sha md utf base argon pbkdf aes rsa ed ec es hs rs ps oauth http tls ssl ipv pkcs x v s i int uint float u k iso rfc cve " +
		"wpa fido blake chacha hmac-sha secp python node gpt claude llama varchar auth log e h"

	functionWords = "a an the this that these those it its my your our their his her i we you they he she me us them is are was were be " +
		"been being am do does did has have had will would can could should may might must not no never in on at to of for from by " +
		"with without into as and or but if when while because so than then there here what which who where why how too very also " +
		"only just still already again always even all any some each every both either neither such same other another after before " +
		"over under between via per up down out off about like now yet anymore instead inside within somewhere"
	// passwordParticiples describe the behaviour of a password.
	passwordParticiples = "missing working failing expiring leaking showing changing matching appearing disappearing loading " +
		"saving updating resetting rotating hashing encrypting decrypting validating printing logging displaying " +
		"breaking crashing hanging pending blocking " +
		"persisting syncing clearing vanishing rendering overflowing truncating autofilling flickering lacking existing coming going " +
		"getting confusing annoying misleading interesting concerning worrying following remaining sticking wrapping erroring typing"
	// passwordPredicates describe a password without disclosing it.
	passwordPredicates = "wrong right correct incorrect invalid valid empty blank bad good fine ok okay weak strong short long old new " +
		"unknown unset set reset sent kept lost gone known shown given taken written hidden broken stolen forgotten chosen read " +
		"built made put left held found meant bound cut stale safe unsafe secure insecure plain plaintext cleartext clear text " +
		"public private different identical equal similar random unique simple easy hard complex mandatory necessary temporary " +
		"present absent ready fresh current previous default standard case-sensitive null nil none true false something nothing " +
		"anything whatever everywhere elsewhere below above part one two three four six eight twelve more less enough longer " +
		"shorter better worse fixed done live dead open close slow fast important irrelevant relevant redundant obsolete " +
		"basic string text varchar char bytes hash salt bcrypt scrypt field input form page flow flag option parameter param argument " +
		"value variable env prompt policy manager login logins auth header scheme support check error errors issue problem bug " +
		"feature logic handler length strength change update recovery entry box button screen dialog email link file name " +
		"type tokens keys secrets passwords credentials works fails needs shows exists expires matches contains takes returns " +
		"mismatch failure success pass fail skip todo tbd n/a yes list create delete get add remove rotate show verify " +
		"falsch richtig leer ungültig abgelaufen erforderlich korrekt sicher weg nicht " +
		"incorrecta incorrecto correcta inválida obligatoria segura débil errónea vacía requerida " +
		"faux vide invalide obligatoire expiré requis faible incorreta errada obrigatória fraca " +
		"errata sbagliata scaduta obbligatoria fout onjuist verplicht verlopen nieprawidłowe błędne salah " +
		"неверный неправильный пустой обязателен устарел верный"
)

// isProseWord reports whether word, which follows a flag, shows that the flag is mentioned in prose.
func isProseWord(word string) bool {
	word = strings.TrimRight(word, ".:?")
	return isListed(word, functionWords) || isListed(word, "flag flags option argument parameter")
}

// isUnrelatedParticiple reports whether word ends in -ing and does not describe a password: "flying", but not "leaking".
func isUnrelatedParticiple(word string) bool {
	return len(word) > 4 && lowerCase.matchesAll(word) && strings.HasSuffix(word, "ing") &&
		!isListed(word, functionWords) && !isListed(word, passwordPredicates) && !isListed(word, passwordParticiples)
}

// isCommonWord reports whether word is ordinary vocabulary and so unlikely to be a password.
func isCommonWord(word string) bool {
	word = strings.ToLower(word)
	if isListed(word, functionWords) || isListed(word, passwordPredicates) {
		return true
	}
	if first, rest, ok := strings.Cut(word, "-"); ok && !strings.Contains(rest, "-") {
		return isCommonWord(first) || isCommonWord(rest)
	}
	return len(word) > 3 && (lowerCase | quote).matchesAll(word) &&
		matchesAny(strings.HasSuffix, word, "ed ing ly able ible ive ous ful less tion sion ment ness ity ional ical ric ory n't")
}
