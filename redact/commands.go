package redact

import "strings"

// commandRule describes the arguments in which a family of programs takes an unnamed secret.
// Flags such as --password need no rule.
type commandRule struct {
	name          string
	programs      string
	requiredWords string // one of these words must be among the arguments
	flags         string // take the secret, attached or as the next word
	attachedFlags string // take only an attached value: `mysql -p shop` names a database
	pairFlags     string // take user:secret
	operand       int    // the 1-based index of the operand that is the secret
	customRule    func(t *scanner, words []span)
}

var commandRules = [...]commandRule{
	{
		name: "MySQL", attachedFlags: "-p", customRule: redactDetachedPassword,
		programs: "mysql mysqldump mysqladmin mysqlimport mysqlshow mysqlcheck mysqlpump " +
			"mysqlsh mysqlbinlog mariadb mariadb-dump mariadb-admin mycli",
	},
	{name: "MongoDB", programs: "mongo mongosh mongodump mongorestore mongoexport mongoimport mongostat", flags: "-p"},
	{name: "Redis", programs: "redis-cli valkey-cli keydb-cli redis-benchmark", flags: "-a AUTH auth"},
	{name: "SQL Server", programs: "sqlcmd bcp osql isql tsql mssql-cli", flags: "-P"},
	{name: "other databases", programs: "cqlsh cypher-shell influx beeline rabbitmqadmin couchbase-cli mydumper", flags: "-p -t"},
	{name: "Oracle", programs: "sqlplus sqlldr expdp impdp rman", customRule: redactOracleLogin},
	{name: "curl", programs: "curl curlie", pairFlags: "-u -U --user --proxy-user -E --cert", customRule: redactCookieFlag},
	{name: "HTTP clients", programs: "http https xh httpie ab wrk hey", pairFlags: "-a -A -P --auth"},
	{name: "user and password", programs: "lftp etcdctl svn ngrok", pairFlags: "-u --user --basic-auth"},
	{name: "Samba", programs: "smbclient rpcclient smbget smbmap winexe", pairFlags: "-U --user"},
	{name: "container copies", programs: "skopeo podman buildah", pairFlags: "--creds --src-creds --dest-creds"},
	{name: "sshpass", programs: "sshpass", customRule: redactSshpassPassword},
	{
		name: "login", programs: "docker podman nerdctl buildah skopeo helm oras crane az cf oc fly argocd regctl tkn",
		requiredWords: "login auth", flags: "-p",
	},
	{name: "Vault", programs: "vault bao", requiredWords: "login unseal", customRule: redactLastOpaqueOperand},
	{name: "publishers", programs: "twine poetry uv hatch altool", requiredWords: "upload publish --upload-app --notarize-app", flags: "-p"},
	{name: "NuGet", programs: "nuget gem choco", requiredWords: "push setapikey", flags: "-k", customRule: redactLastOpaqueOperand},
	{
		name: "token operand", programs: "cargo ngrok wandb doppler snyk tailscale mc",
		requiredWords: "login authtoken add-authtoken auth alias", customRule: redactLastOpaqueOperand,
	},
	{name: "token flag", programs: "codecov doctl vercel sentry-cli", flags: "-t"},
	{name: "archives", programs: "7z 7za 7zz rar unrar", attachedFlags: "-p -hp"},
	{name: "zip", programs: "zip unzip zipcloak", flags: "-P"},
	{name: "capital P", programs: "ipmitool mosquitto_pub mosquitto_sub", flags: "-P"}, //nolint:misspell // its name
	{name: "small p", programs: "useradd usermod rdesktop evil-winrm psexec ncftp ncftpput ncftpget", flags: "-p"},
	{name: "Windows flags", programs: "xfreerdp wlfreerdp signtool schtasks cmdkey", flags: "/p /rp", attachedFlags: "/p: /pass:"},
	{name: "LDAP", programs: "ldapsearch ldapadd ldapmodify ldapdelete ldapwhoami ldappasswd", flags: "-w"},
	{name: "SNMP", programs: "snmpwalk snmpget snmpset snmpbulkwalk", flags: "-c -A -X"},
	{name: "ssh-keygen", programs: "ssh-keygen", flags: "-N -P"},
	{name: "OpenSSL", programs: "openssl", flags: "-k -K -hmac"},
	{name: "password tools", programs: "openssl", requiredWords: "passwd", operand: 2},
	{name: "password tools", programs: "mkpasswd convertto-securestring", operand: 1},
	{
		name: "keychain", programs: "security",
		requiredWords: "add-generic-password add-internet-password unlock-keychain create-keychain import set-key-partition-list", flags: "-w -p -P",
	},
	{name: "htpasswd", programs: "htpasswd", customRule: redactHtpasswdPassword},
	{
		name: "accounts", programs: "rabbitmqctl mosquitto_passwd net", //nolint:misspell // its name
		requiredWords: "add_user change_password authenticate_user -b user", operand: 3,
	},
	{name: "accounts", programs: "net", requiredWords: "use", customRule: redactSharePassword},
	{name: "networks", programs: "networksetup", requiredWords: "-setairportnetwork", operand: 3},
	{name: "networks", programs: "wpa_passphrase", operand: 2},
	{name: "networks", programs: "nmcli rclone", flags: "password wifi-sec.psk obscure"},
	{name: "package managers", programs: "poetry bundle composer pdm conan", requiredWords: "config", customRule: redactRepositoryLogin},
	{
		name: "secret stores", customRule: redactStoredSecret,
		programs:      "gh glab aws az gcloud kubectl oc vault bao fly flyctl wrangler doppler supabase pulumi dotnet sst infisical",
		requiredWords: "secret secrets secretsmanager put-parameter kv --secret user-secrets",
	},
}

func (r *commandRule) apply(t *scanner, program span) {
	if t.hasPrefixAt(program.end, ".exe") {
		program.end += len(".exe")
	}
	if !blank.contains(t.byteAt(program.end)) {
		return
	}
	words := t.parseCommand(program.end).words
	if r.requiredWords != "" && t.indexWord(words, r.requiredWords) < 0 {
		return
	}
	for i := range words {
		if s, ok := t.parseFlagValue(words[i:], r.flags); ok && !t.isPortMapping(s) {
			t.redactArgument(s)
		}
		if s, ok := t.parseFlagValue(words[i:i+1], r.attachedFlags); ok {
			t.redactLiteral(s)
		}
		if s, ok := t.parseFlagValue(words[i:], r.pairFlags); ok {
			t.redactAfterSeparator(s, findPairSeparators(t.slice(s)))
		}
	}
	if operands := t.filterOperands(words, "-m -salt -in"); r.operand > 0 && len(operands) >= r.operand &&
		t.byteAt(operands[r.operand-1].start) != '/' {
		t.redactArgument(operands[r.operand-1])
	}
	if r.customRule != nil {
		r.customRule(t, words)
	}
}

// findPairSeparators returns the characters that can separate the user from the password in pair: a colon, or those of Samba and lftp.
func findPairSeparators(pair string) string {
	if strings.Contains(pair, ":") {
		return ":"
	}
	return "%,"
}

// isPortMapping distinguishes the value of -p in `docker run -p 80:80 auth` from a password.
func (t *scanner) isPortMapping(s span) bool {
	return strings.Contains(t.slice(s), ":") && !letter.occursIn(t.slice(s))
}

// redactArgument redacts s, unless it is a word of prose about the command: "sshpass -p is unsafe".
func (t *scanner) redactArgument(s span) {
	if !isProseWord(t.slice(s)) {
		t.redactLiteral(s)
	}
}

func (t *scanner) indexWord(words []span, list string) int {
	for i, word := range words {
		if isListed(t.slice(word), list) {
			return i
		}
	}
	return -1
}

// parseFlagValue returns the value of words[0], if that is one of flags.
func (t *scanner) parseFlagValue(words []span, flags string) (span, bool) {
	word := t.slice(words[0])
	if flags == "" || len(word) < 2 {
		return span{}, false
	}
	for flag := range strings.SplitSeq(flags, " ") {
		short := len(flag) == 2 && flag[0] == '-'
		cluster := short && len(words) > 1 && len(word) <= 6 && word[0] == '-' &&
			word[1] != flag[1] && letter.matchesAll(word[1:]) && word[len(word)-1] == flag[1]
		rest, ok := strings.CutPrefix(word, flag)
		switch {
		case word == flag || cluster:
			if len(words) > 1 && (t.byteAt(words[1].start) != '-' || quote.contains(t.byteAt(words[1].end))) {
				return words[1], true
			}
		case ok && rest[0] == '=':
			return t.unquote(span{words[0].end - len(rest) + 1, words[0].end}), true
		case ok && (short || flag == "-hp" || strings.HasSuffix(flag, ":")) && !isListed(rest, "assword ass ort oken ey eyout eyform df"):
			return t.unquote(span{words[0].end - len(rest), words[0].end}), true
		}
	}
	return span{}, false
}
