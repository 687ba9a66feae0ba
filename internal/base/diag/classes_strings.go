package diag

var (
	AESCryptoError               = &Class{"INVALID_PARAMETER_VALUE.AES_CRYPTO_ERROR", "22023", parameters{{"parameter", name}, {"functionName", plain}, {"detailMessage", plain}}}
	AESIVLength                  = &Class{"INVALID_PARAMETER_VALUE.AES_IV_LENGTH", "22023", parameters{{"parameter", name}, {"functionName", plain}, {"actualLength", plain}, {"mode", plain}}}
	AESKeyLength                 = &Class{"INVALID_PARAMETER_VALUE.AES_KEY_LENGTH", "22023", parameters{{"parameter", name}, {"functionName", plain}, {"actualLength", plain}}}
	NotLongLiteral               = &Class{"INVALID_PARAMETER_VALUE.LONG", "22023", parameters{{"parameter", name}, {"functionName", name}, {"invalidValue", quoted}}}
	ZeroIndexInFormat            = &Class{"INVALID_PARAMETER_VALUE.ZERO_INDEX", "22023", parameters{{"parameter", name}, {"functionName", name}}}
	StrayThousandsSeparator      = &Class{"INVALID_FORMAT.CONT_THOUSANDS_SEPS", "42601", parameters{{"format", text}}}
	CurrencyAfterPoint           = &Class{"INVALID_FORMAT.CUR_MUST_BEFORE_DEC", "42601", parameters{{"format", text}}}
	CurrencyAfterDigit           = &Class{"INVALID_FORMAT.CUR_MUST_BEFORE_DIGIT", "42601", parameters{{"format", text}}}
	EmptyFormat                  = &Class{"INVALID_FORMAT.EMPTY", "42601", parameters{{"format", text}}}
	ThousandsSeparatorAfterPoint = &Class{"INVALID_FORMAT.THOUSANDS_SEPS_MUST_BEFORE_DEC", "42601", parameters{{"format", text}}}
	UnexpectedFormatToken        = &Class{"INVALID_FORMAT.UNEXPECTED_TOKEN", "42601", parameters{{"format", text}, {"token", plain}}}
	FormatWithoutDigit           = &Class{"INVALID_FORMAT.WRONG_NUM_DIGIT", "42601", parameters{{"format", text}}}
	RepeatedFormatToken          = &Class{"INVALID_FORMAT.WRONG_NUM_TOKEN", "42601", parameters{{"format", text}, {"token", plain}}}
	InvalidUTF8                  = &Class{"INVALID_UTF8_STRING", "22029", parameters{{"str", plain}}}
	SeedIsUnfoldable             = &Class{"SEED_EXPRESSION_IS_UNFOLDABLE", "42K08", parameters{{"seedExpr", quoted}, {"exprWithSeed", quoted}}}
	AESMode                      = &Class{"UNSUPPORTED_FEATURE.AES_MODE", "0A000", parameters{{"mode", plain}, {"padding", plain}, {"functionName", plain}}}
	AESModeAAD                   = &Class{"UNSUPPORTED_FEATURE.AES_MODE_AAD", "0A000", parameters{{"functionName", name}, {"mode", plain}}}
	AESModeIV                    = &Class{"UNSUPPORTED_FEATURE.AES_MODE_IV", "0A000", parameters{{"functionName", name}, {"mode", plain}}}
)
