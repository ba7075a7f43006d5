package eval

import "spotter/internal/agents/headless"

// Plan is what an evaluation will send, once the user confirms it.
type Plan struct {
	// Kind is VerifyCheck or ScoreCheck.
	Kind                CheckKind
	SkillPath, Checkout string
	Agent               headless.Agent
	Budget              headless.Budget
	// Cases has one element for each pair of a ScoreCheck.
	Cases []Case
	// RunsPerCase and Revise are set for a VerifyCheck.
	RunsPerCase int
	Revise      bool
}

// Observer receives the progress of an Evaluation. It gets no result after an interrupt.
type Observer interface {
	// OnPlan precedes the SendPrompts confirmation, and OnStart follows it.
	OnPlan(Plan)
	OnStart()
	OnRunStart(label string, spent headless.Usage)
	OnCase(CaseResult)
	OnPair(Pair)
	OnCost(Cost)
	OnVerdict(verdict Verdict, summary string)
	OnFinish(Totals)

	// OnProposal gets the error of the request for a new description, or nil.
	OnProposal(error)
	OnRevisionRejected()
	// OnRevisionSuggested precedes the SaveDescription confirmation.
	OnRevisionSuggested(current, proposed string)
	OnRevisionDeclined()
	OnFileChanged(path string)
}

// Confirmation is an action that needs the user's approval.
type Confirmation int

// The actions that Evaluation.Confirm is asked about.
const (
	SendPrompts Confirmation = iota
	SaveDescription
)
