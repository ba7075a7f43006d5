package outline

import (
	"strconv"

	"github.com/yuin/goldmark/v2/ast"
)

// blockGroup holds the Markdown blocks of one step.
type blockGroup struct {
	blocks        []ast.Node
	isIndependent bool
}

// findStepGroups tries each step layout, from the most to the least explicit, and returns the first match.
func (d document) findStepGroups() []blockGroup {
	blocks := listChildren(d.root)
	section := d.findStepsSection(blocks)
	for _, groups := range [][]blockGroup{
		d.groupByHeading(section), d.groupByHeading(blocks), groupByListItem(section, true), groupByListItem(section, false),
		groupByListItem(blocks, true), groupByBlock(section), groupBySection(blocks),
	} {
		if len(groups) > 0 {
			return groups
		}
	}
	return groupByBlock(blocks)
}

// findStepsSection returns the blocks under a heading such as "Steps".
func (d document) findStepsSection(blocks []ast.Node) []ast.Node {
	for i, block := range blocks {
		if heading, ok := block.(*ast.Heading); ok && stepsHeading().MatchString(d.extractText(heading)) {
			return takeSection(heading, blocks[i+1:])
		}
	}
	return nil
}

// takeSection returns the prefix of blocks that belongs to the section of heading.
func takeSection(heading *ast.Heading, blocks []ast.Node) []ast.Node {
	for i, block := range blocks {
		if next, ok := block.(*ast.Heading); ok && next.Level <= heading.Level {
			return blocks[:i]
		}
	}
	return blocks
}

func (d document) groupByHeading(blocks []ast.Node) (groups []blockGroup) {
	previousNumber := -1
	for i := 0; i < len(blocks); i++ {
		heading, ok := blocks[i].(*ast.Heading)
		if !ok {
			continue
		}
		if match := numberedHeading().FindStringSubmatch(d.extractText(heading)); match != nil {
			number, _ := strconv.Atoi(match[1] + match[2])
			end := i + len(takeSection(heading, blocks[i+1:]))
			groups, i, previousNumber = append(groups, blockGroup{blocks[i : end+1], number < previousNumber}), end, number
		}
	}
	return groups
}

// groupByListItem returns a group for each list item. It includes the code blocks
// after the list, which authors often do not indent.
func groupByListItem(blocks []ast.Node, ordered bool) (groups []blockGroup) {
	isInList := false
	for _, block := range blocks {
		if list, ok := block.(*ast.List); ok && list.IsOrdered() == ordered {
			for _, item := range listChildren(list) {
				groups, isInList = append(groups, blockGroup{listChildren(item), !isInList && list.Start <= 1}), true
			}
		} else if isInList && isFencedCodeBlock(block) {
			groups[len(groups)-1].blocks = append(groups[len(groups)-1].blocks, block)
		} else {
			isInList = false
		}
	}
	return groups
}

// groupBySection returns an independent group for each level 2 section, for a reference page that has several unordered topics.
func groupBySection(blocks []ast.Node) (groups []blockGroup) {
	for i, block := range blocks {
		if heading, ok := block.(*ast.Heading); ok && heading.Level == 2 {
			groups = append(groups, blockGroup{blocks[i : i+1+len(takeSection(heading, blocks[i+1:]))], true})
		}
	}
	if len(groups) < 2 {
		return nil
	}
	return groups
}

// groupByBlock returns a group for each paragraph or list item, with the code block that follows it.
func groupByBlock(blocks []ast.Node) (groups []blockGroup) {
	for i, block := range blocks {
		isCode := block.Kind() == ast.KindCodeBlock
		switch {
		case block.Kind() == ast.KindList:
			for _, item := range listChildren(block) {
				groups = append(groups, blockGroup{blocks: listChildren(item)})
			}
		case isCode && i > 0 && blocks[i-1].Kind() == ast.KindParagraph:
			groups[len(groups)-1].blocks = append(groups[len(groups)-1].blocks, block)
		case isCode || block.Kind() == ast.KindParagraph:
			groups = append(groups, blockGroup{blocks: []ast.Node{block}})
		}
	}
	return groups
}
