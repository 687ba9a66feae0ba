package diag

// The classes of the pipe syntax and of SQL scripting.
var (
	DuplicateConditionInScope  = &Class{"DUPLICATE_CONDITION_IN_SCOPE", "42734", parameters{{"condition", name}}}
	TwoHandlersForCondition    = &Class{"DUPLICATE_EXCEPTION_HANDLER.CONDITION", "42734", parameters{{"condition", plain}}}
	TwoHandlersForSQLState     = &Class{"DUPLICATE_EXCEPTION_HANDLER.SQLSTATE", "42734", parameters{{"sqlState", plain}}}
	EndLabelWithoutBeginLabel  = &Class{"END_LABEL_WITHOUT_BEGIN_LABEL", "42K0L", parameters{{"endLabel", name}}}
	InvalidBooleanStatement    = &Class{"INVALID_BOOLEAN_STATEMENT", "22546", parameters{{"invalidStatement", plain}}}
	MisplacedCondition         = &Class{"INVALID_ERROR_CONDITION_DECLARATION.NOT_AT_START_OF_COMPOUND_STATEMENT", "42K0R", parameters{{"conditionName", name}}}
	SpecialCharInCondition     = &Class{"INVALID_ERROR_CONDITION_DECLARATION.SPECIAL_CHARACTER_FOUND", "42K0R", parameters{{"conditionName", name}}}
	HandledConditionNotFound   = &Class{"INVALID_HANDLER_DECLARATION.CONDITION_NOT_FOUND", "42K0Q", parameters{{"condition", plain}}}
	ConditionTwiceInHandler    = &Class{"INVALID_HANDLER_DECLARATION.DUPLICATE_CONDITION_IN_HANDLER_DECLARATION", "42K0Q", parameters{{"condition", plain}}}
	SQLStateTwiceInHandler     = &Class{"INVALID_HANDLER_DECLARATION.DUPLICATE_SQLSTATE_IN_HANDLER_DECLARATION", "42K0Q", parameters{{"sqlState", plain}}}
	InvalidConditionsInHandler = &Class{"INVALID_HANDLER_DECLARATION.INVALID_CONDITION_COMBINATION", "42K0Q", nil}
	MisplacedHandler           = &Class{"INVALID_HANDLER_DECLARATION.WRONG_PLACE_OF_DECLARATION", "42K0Q", nil}
	LabelDoesNotExist          = &Class{"INVALID_LABEL_USAGE.DOES_NOT_EXIST", "42K0L", parameters{{"labelName", plain}, {"statementType", plain}}}
	IterateInCompound          = &Class{"INVALID_LABEL_USAGE.ITERATE_IN_COMPOUND", "42K0L", parameters{{"labelName", plain}}}
	QualifiedLabel             = &Class{"INVALID_LABEL_USAGE.QUALIFIED_LABEL_NAME", "42K0L", parameters{{"labelName", plain}}}
	InvalidSQLState            = &Class{"INVALID_SQLSTATE", "428B3", parameters{{"sqlState", plain}}}
	VariableNotAllowedInScope  = &Class{"INVALID_VARIABLE_DECLARATION.NOT_ALLOWED_IN_SCOPE", "42K0M", parameters{{"varName", name}}}
	VariableOnlyAtBeginning    = &Class{"INVALID_VARIABLE_DECLARATION.ONLY_AT_BEGINNING", "42K0M", parameters{{"varName", name}}}
	QualifiedLocalVariable     = &Class{"INVALID_VARIABLE_DECLARATION.QUALIFIED_LOCAL_VARIABLE", "42K0M", parameters{{"varName", name}}}
	ReplaceLocalVariable       = &Class{"INVALID_VARIABLE_DECLARATION.REPLACE_LOCAL_VARIABLE", "42K0M", parameters{{"varName", name}}}
	LabelsMismatch             = &Class{"LABELS_MISMATCH", "42K0L", parameters{{"beginLabel", name}, {"endLabel", name}}}
	LabelAlreadyExists         = &Class{"LABEL_OR_FOR_VARIABLE_ALREADY_EXISTS", "42K0L", parameters{{"label", name}}}
	LabelNameForbidden         = &Class{"LABEL_OR_FOR_VARIABLE_NAME_FORBIDDEN", "42K0L", parameters{{"label", name}}}
	TwoClausesInPipe           = &Class{"MULTIPLE_QUERY_RESULT_CLAUSES_WITH_PIPE_OPERATORS", "42000", parameters{{"clause1", plain}, {"clause2", plain}}}
	WindowClauseInPipeWhere    = &Class{"NOT_ALLOWED_IN_PIPE_OPERATOR_WHERE.WINDOW_CLAUSE", "42601", nil}
	PipeAggregatesNothing      = &Class{"PIPE_OPERATOR_AGGREGATE_EXPRESSION_CONTAINS_NO_AGGREGATE_FUNCTION", "0A000", parameters{{"expr", plain}}}
	PipeContainsAggregate      = &Class{"PIPE_OPERATOR_CONTAINS_AGGREGATE_FUNCTION", "0A000", parameters{{"expr", plain}, {"clause", plain}}}
	ClauseWithPipe             = &Class{"UNSUPPORTED_FEATURE.CLAUSE_WITH_PIPE_OPERATORS", "0A000", parameters{{"clauses", plain}}}
	CombinedResultClauses      = &Class{"UNSUPPORTED_FEATURE.COMBINATION_QUERY_RESULT_CLAUSES", "0A000", nil}
	ContinueHandlerIsOff       = &Class{"UNSUPPORTED_FEATURE.CONTINUE_EXCEPTION_HANDLER", "0A000", nil}
	UnsupportedPipeAggregate   = &Class{"UNSUPPORTED_FEATURE.PIPE_OPERATOR_AGGREGATE_UNSUPPORTED_CASE", "0A000", parameters{{"case", plain}}}
	ScriptingIsOff             = &Class{"UNSUPPORTED_FEATURE.SQL_SCRIPTING", "0A000", parameters{{"sqlScriptingEnabled", quoted}}}
	DropVariableInScript       = &Class{"UNSUPPORTED_FEATURE.SQL_SCRIPTING_DROP_TEMPORARY_VARIABLE", "0A000", nil}
)
