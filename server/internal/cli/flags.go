package cli

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/server/internal/text"
)

// usageError is a mistake in the arguments of command.
type usageError struct {
	error
	command string
}

// arguments admits between minCount and maxCount arguments, and says what they should be otherwise.
func arguments(minCount, maxCount int, want string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < minCount || len(args) > maxCount {
			return usageError{fmt.Errorf("%s takes %s, but got %s", cmd.Name(), want, text.Count(len(args), "argument")), cmd.CommandPath()}
		}
		return nil
	}
}

func noArguments(cmd *cobra.Command, args []string) error {
	return arguments(0, 0, "no arguments")(cmd, args)
}

func someArguments(want string) cobra.PositionalArgs { return arguments(1, math.MaxInt, want) }

func noSuchCommand(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	cmd.SuggestionsMinimumDistance = 2
	err := fmt.Errorf("unknown command %q", args[0])
	if near := cmd.SuggestionsFor(args[0]); len(near) > 0 {
		err = fmt.Errorf("%w; did you mean %s?", err, strings.Join(near, " or "))
	}
	return usageError{err, cmd.CommandPath()}
}

// choiceFlag declares a flag whose values the help and the shell's completion
// list. The Service checks the value, as it does for every client.
func choiceFlag[T ~string](cmd *cobra.Command, into *T, name, usage string, choices ...T) {
	cmd.Flags().Var(choice[T]{into}, name, usage+": "+strings.Join(words(choices), ", "))
	completeWith(cmd, name, choices)
}

// checkChoice checks the value of a choiceFlag that never reaches the Service.
func checkChoice(cmd *cobra.Command, name, value string, choices []string) error {
	if slices.Contains(choices, value) {
		return nil
	}
	return usageError{fmt.Errorf("--%s: %q is not one of %s", name, value, strings.Join(choices, ", ")), cmd.CommandPath()}
}

// choicesFlag is choiceFlag for a comma-separated list.
func choicesFlag[T ~string](cmd *cobra.Command, into *[]T, name, usage string, choices ...T) {
	cmd.Flags().Var(choiceList[T]{into}, name, usage+": "+strings.Join(words(choices), ", "))
	completeWith(cmd, name, choices)
}

func completeWith[T ~string](cmd *cobra.Command, flag string, choices []T) {
	// This fails only for a flag that is not declared.
	_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(words(choices), cobra.ShellCompDirectiveNoFileComp))
}

func words[T ~string](values []T) []string {
	list := make([]string, len(values))
	for i, value := range values {
		list[i] = string(value)
	}
	return list
}

type choice[T ~string] struct{ value *T }

func (c choice[T]) String() string        { return string(*c.value) }
func (c choice[T]) Type() string          { return "name" }
func (c choice[T]) Set(text string) error { *c.value = T(text); return nil }

type choiceList[T ~string] struct{ values *[]T }

func (c choiceList[T]) String() string { return strings.Join(words(*c.values), ",") }
func (c choiceList[T]) Type() string   { return "names" }
func (c choiceList[T]) Set(text string) error {
	for word := range strings.SplitSeq(text, ",") {
		*c.values = append(*c.values, T(strings.TrimSpace(word)))
	}
	return nil
}

func filterFlags(cmd *cobra.Command, filter *capabilities.Filter) {
	choicesFlag(cmd, &filter.Kinds, "kinds", "keep these kinds of item",
		capabilities.KindFile, capabilities.KindDirectory, capabilities.KindSymbol,
		capabilities.KindCommit, capabilities.KindGroup, capabilities.KindResource)
	choicesFlag(cmd, &filter.Types, "types", "keep these types of file",
		capabilities.TypeCode, capabilities.TypeDocument, capabilities.TypeData, capabilities.TypeImage,
		capabilities.TypeMedia, capabilities.TypeArchive, capabilities.TypeOther)
}
