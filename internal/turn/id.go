package turn

import (
	"fmt"
	"strconv"
	"strings"
)

// FormatID returns the user-visible form of a turn ID, such as t812.
func FormatID(id int64) string { return "t" + strconv.FormatInt(id, 10) }

// ParseID parses a result of FormatID.
func ParseID(text string) (int64, error) {
	digits, hasPrefix := strings.CutPrefix(strings.ToLower(strings.TrimSpace(text)), "t")
	id, err := strconv.ParseUint(digits, 10, 63)
	if !hasPrefix || err != nil {
		return 0, fmt.Errorf("%.40q is not a turn id such as t812", text)
	}
	return int64(id), nil
}
