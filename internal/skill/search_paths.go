package skill

// SearchPaths is where an agent finds skills and instructions, for one project or for the user.
type SearchPaths struct {
	// Skills are directories of NAME/SKILL.md. New skills go into the first.
	Skills []string
	// Commands are directories of NAME.md or NAME.toml slash commands.
	Commands []string
	// Instructions are the existing instruction files that the agent loads.
	Instructions []string
	// OptionalInstructions are the files that the agent would load in addition, if they were created.
	OptionalInstructions []string
	// Rules is the file to add a rule to, so that the agent loads it and still
	// loads all that it loaded before. It need not exist.
	Rules string
	// InstructionLimit is how much of an instruction file the agent loads; nil means all of it.
	InstructionLimit *ByteLimit
	// VerbatimInstructions is true if the agent does not follow @path imports.
	VerbatimInstructions bool
	// VerbatimSkills is true if the agent loads a skill without resolving \$1 or DirVariable, whatever its ManualOnly.
	VerbatimSkills bool
	// UnescapesManualSkills is true if the agent, despite VerbatimSkills, substitutes $1 and resolves \$1 when the user invokes a skill.
	UnescapesManualSkills bool
	// ManualOnly is the mechanism that disables automatic invocation for this agent.
	ManualOnly ManualStyle
	// Precedence selects among skills that have the same name.
	Precedence Precedence
	// NestedSkills is true if the agent also loads GROUP/NAME/SKILL.md from Skills.
	NestedSkills bool
	// SubstitutesArguments is true if the agent replaces $1 in a body, so that its skills must escape a literal one.
	SubstitutesArguments bool
}

// Precedence is an agent's rule for skills that have the same name.
type Precedence int

// The precedence rules.
const (
	// ProjectFirst prefers the project to the user, and within each the earlier directory.
	ProjectFirst Precedence = iota
	// ProjectFirstReversed prefers the project to the user, and within each the later directory.
	ProjectFirstReversed
	// UserFirst prefers the user to the project, for commands too.
	UserFirst
	// NoPrecedence loads all of them.
	NoPrecedence
)

// ByteLimit is a size limit of an agent.
type ByteLimit struct {
	Bytes int
	// Reason is a clause for an error message that names the agent and its setting.
	Reason string
}

// ManualStyle is a mechanism that makes a skill manual-only.
type ManualStyle int

// The manual-only mechanisms.
const (
	// ByFrontmatter is "disable-model-invocation: true" in SKILL.md.
	ByFrontmatter ManualStyle = iota
	// ByPolicyFile is agents/openai.yaml inside the skill's directory.
	ByPolicyFile
	// ByCommand is a NAME.toml in the first of Commands, instead of a skill.
	ByCommand
)
