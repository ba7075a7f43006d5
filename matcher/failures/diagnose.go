package failures

import (
	"fmt"
	"slices"
	"strings"

	"spotter/internal/errorclass"
	"spotter/internal/wordlist"
)

// listObservations returns the causes that f may have.
func (f *failedCall) listObservations() (observations []observation) {
	f.selectCandidates()
	f.candidates = f.candidates[:min(len(f.candidates), maxCandidateCount)]
	class := f.refineClass()
	if known, ok := findClassRemedy(class); ok {
		return []observation{f.applyClassRemedy(class, known)}
	}
	if known, ok := findClassRemedy(f.inferZshClass()); ok && class == errorclass.Unclassified {
		o := f.applyClassRemedy(f.inferZshClass(), known)
		o.isTentative = true
		observations = append(observations, o)
	}
	if class == errorclass.None || len(f.candidates) == 0 {
		return observations
	}
	f.Class = class
	o, isCause := f.diagnose()
	if !isCause {
		return observations
	}
	if class == errorclass.CommandNotFound && o.remedy.id == "" {
		// Only a remedy shows whether the machine or the project should supply the program.
		inProject := o
		inProject.causes, inProject.project, inProject.isTentative = []cause{{f.project, o.causes[0].text}}, f.project, true
		observations = append(observations, inProject)
	}
	return append(observations, o)
}

// diagnose returns the cause of f and its remedy. It returns false if no instruction would have prevented f.
func (f *failedCall) diagnose() (o observation, isCause bool) {
	failed, r := f.findCorrection()
	r.isConclusive = r.isConclusive && f.Class != errorclass.Unclassified && f.Class != errorclass.StoppedService
	o = observation{subject: failed.formatHead(), project: f.project, remedy: r}
	program, detail, isCause := failed.getProgram(), "", true
	switch f.Class {
	case errorclass.CommandNotFound:
		if !isPlainText(o.subject) {
			o.subject = f.subject // without assignments of redacted values
		}
		detail, o.remedy.isMachine = f.subject, f.isMachineProgram(r)
	case errorclass.Sandboxed:
		detail, o.remedy = program, f.describeSandboxDenial(failed)
	case errorclass.BadCredentials:
		detail, o.remedy.isMachine = program, true
	case errorclass.UnknownField, errorclass.DisabledMerge:
		detail, o.remedy = program, f.describeRejectedOption(failed)
	case errorclass.UnknownFlag, errorclass.UnknownSubcommand:
		detail, o.subject = failed.formatOperation()+" "+f.subject, strings.TrimSuffix(o.subject, " "+f.subject)+" "+f.subject
		o.remedy.isMachine = failed.isUtility() // BSD and GNU utilities differ
		isCause = f.subject != "" && !f.isRepeated(failed)
	case errorclass.MissingManifest:
	case errorclass.MissingModule:
		if module := failed.findInlineModule(f.Hash); module != "" && (r.id == "" || r.isMachine) {
			detail, o.head, o.subject, o.remedy.isMachine = module, o.subject, "import "+module, true // the machine's interpreter lacks this module
		}
		isCause = r.id != "" || findRunner(failed.launcher) == "" // otherwise the project's environment lacks the module too
	case errorclass.MissingDependency, errorclass.StoppedService:
		detail, isCause = r.id, r.id != "" // otherwise it is a compile error or a network error
	default:
		detail = program + " " + f.Hash
		isCause = r.id != "" || !failed.isCheck() && !failed.isInlineScript() && !f.isRepeated(failed)
	}
	f.assignCauses(&o, program, detail)
	return o, isCause
}

// isMachineProgram reports whether a missing program belongs to the machine, and not to the project, given the remedy r.
func (f *failedCall) isMachineProgram(r remedy) bool {
	words := strings.Fields(r.worked)
	isProjectCommand := len(words) > 0 && (findRunner(words) != "" || isPackageManager(words[0]) || wordlist.Has("make just task mise", words[0]))
	return r.isMachine || !r.isAnyProgram && !isProjectCommand
}

// assignCauses sets the scope and the causes of o. detail distinguishes the causes of f's class.
func (f *failedCall) assignCauses(o *observation, program, detail string) {
	errorScope := f.project
	if o.remedy.isMachine {
		o.project = ""
	}
	if f.Class != errorclass.Unclassified {
		errorScope = o.project
	}
	o.causes = []cause{{errorScope, strings.TrimSpace(string(f.Class) + " " + detail)}}
	switch {
	case o.remedy.id == "" || o.remedy.id == builtInID || f.Class == errorclass.Sandboxed:
	case o.remedy.isAnyProgram:
		o.causes = append(o.causes, cause{o.project, "remedy " + o.remedy.id})
	case o.head == "":
		o.causes = append(o.causes, cause{o.project, "remedy " + program + " " + o.remedy.id})
	}
}

// describeSandboxDenial returns a remedy if failed later succeeded unchanged, which shows that the sandbox denied it, and not the file system.
func (f *failedCall) describeSandboxDenial(failed command) remedy {
	isRerun := func(c command) bool {
		return slices.Equal(c.launcher, failed.launcher) && slices.Equal(c.args, failed.args) && !c.hasFailed
	}
	r := remedy{isMachine: true}
	if slices.ContainsFunc(f.later, isRerun) && isPlainText(failed.getProgram()) {
		r.id, r.terms = "approval", failed.getProgram()+termSeparator+"sandbox"
		r.sentence = fmt.Sprintf("The sandbox blocks commands such as `%s`: when it does, ask the user how to proceed instead of trying workarounds.", failed.formatOperation())
	}
	return r
}

// describeRejectedOption returns the remedy for a JSON field or a merge method that the server rejects. It recommends no merge command, which would be dangerous.
func (f *failedCall) describeRejectedOption(failed command) remedy {
	r := remedy{id: builtInID, isConclusive: true}
	methods := slices.DeleteFunc(slices.Clone(failed.args), func(arg string) bool { return !wordlist.Has("--merge --squash --rebase", arg) })
	switch {
	case f.Class == errorclass.DisabledMerge && len(methods) == 1:
		r.sentence, r.terms = fmt.Sprintf("This repository has disabled the merge method `%s` for pull requests: do not use it.", methods[0]), "merg\nsquash|rebase"
	case f.Class == errorclass.UnknownField && f.subject != "" && isPlainText(f.subject) && isPlainText(failed.formatOperation()):
		r.sentence = fmt.Sprintf("`%s --json` has no field `%s`: pass `--json` without a value to list the valid fields.", failed.formatOperation(), f.subject)
		r.terms = "--json" + termSeparator + "field"
	default:
		return remedy{}
	}
	return r
}
