package nlp

// translateTerm returns the English translation of a common programming term in Korean, Japanese or Chinese, or "".
func translateTerm(word string) string {
	switch word {
	case "추가", "追加", "添加", "新增", "加上", "增加", "补充", "補充", "加入", "加", "넣", "넣지", "넣어", "붙이", "달아", "달라고", "달지":
		return "add"
	case "브랜치", "ブランチ", "分支":
		return "branch"
	case "버그", "バグ", "不具合":
		return "bug"
	case "빌드", "ビルド", "构建", "構建", "建置":
		return "build"
	case "변경", "変更", "更改", "變更", "变更", "改动", "改動", "修改", "改成", "改", "바꿔", "바꾸", "건드리":
		return "change"
	case "체인지로그", "변경로그", "チェンジログ", "変更履歴", "更新日志", "更新日誌", "变更日志", "變更日誌":
		return "changelog"
	case "확인", "체크", "確認", "チェック", "检查", "檢查", "确认":
		return "check"
	case "코드", "コード", "代码", "代碼", "程式碼":
		return "code"
	case "주석", "코멘트", "댓글", "コメント", "注释", "註解", "注解", "註釋", "评论", "評論":
		return "comment"
	case "커밋", "コミット", "提交":
		return "commit"
	case "컴포넌트", "コンポーネント", "组件", "組件", "元件":
		return "component"
	case "엔드포인트", "エンドポイント", "端点", "端點":
		return "endpoint"
	case "페이지", "ページ", "页面", "頁面":
		return "page"
	case "설정", "設定", "配置", "设置":
		return "config"
	case "충돌", "コンフリクト", "競合", "冲突", "衝突":
		return "conflict"
	case "생성", "만들어", "만들", "作成", "创建", "創建", "建立":
		return "create"
	case "데이터베이스", "データベース", "数据库", "資料庫":
		return "database"
	case "삭제", "削除", "删除", "刪除", "删", "刪", "删掉", "刪掉":
		return "delete"
	case "의존성", "依存関係", "依赖", "依賴":
		return "dependency"
	case "배포", "デプロイ", "部署":
		return "deploy"
	case "문서", "ドキュメント", "文档", "文檔":
		return "docs"
	case "토론", "논의", "相談", "議論", "讨论", "討論":
		return "discuss"
	case "이모지", "이모티콘", "絵文字", "表情符号", "表情符號", "表情":
		return "emoji"
	case "설명", "説明", "解释", "解釋":
		return "explain"
	case "간결", "짧게", "簡潔", "简洁", "简短", "簡短":
		return "short"
	case "물어봐", "물어보", "허락", "許可", "问我", "問我":
		return "ask"
	case "영어", "英語", "英文", "英语":
		return "english"
	case "암호화", "暗号化", "加密":
		return "encrypt"
	case "에러", "오류", "エラー", "错误", "錯誤":
		return "error"
	case "기능", "機能", "功能":
		return "feature"
	case "파일", "ファイル", "文件", "檔案":
		return "file"
	case "수정", "고쳐", "고치", "修正", "修复", "修復":
		return "fix"
	case "포맷", "フォーマット", "格式化":
		return "format"
	case "함수", "関数", "函数", "函數", "函式":
		return "function"
	case "구현", "実装", "实现", "實現", "實作":
		return "implement"
	case "개선", "改善", "改进", "改進":
		return "improve"
	case "설치", "インストール", "安装", "安裝":
		return "install"
	case "이슈", "イシュー":
		return "issue"
	case "한국어", "한글", "韓国語", "韩语", "韓語":
		return "korean"
	case "일본어", "日本語", "日语", "日語", "日文":
		return "japanese"
	case "중국어", "中国語", "中文":
		return "chinese"
	case "린트", "リント":
		return "lint"
	case "로드", "ロード", "加载", "加載", "載入":
		return "load"
	case "로그", "日志", "日誌":
		return "log"
	case "로그인", "ログイン", "登录", "登入":
		return "login"
	case "머지", "병합", "マージ", "合并", "合併":
		return "merge"
	case "메시지", "메세지", "メッセージ", "消息", "訊息", "信息":
		return "message"
	case "마이그레이션", "マイグレーション", "迁移", "遷移":
		return "migration"
	case "패키지", "パッケージ", "套件":
		return "package"
	case "계획", "計画", "プラン", "计划", "計劃", "計畫":
		return "plan"
	case "풀리퀘", "풀리퀘스트", "プルリク", "プルリクエスト", "拉取请求":
		return "pr"
	case "푸시", "푸쉬", "プッシュ", "推送":
		return "push"
	case "리드미":
		return "readme"
	case "리베이스", "リベース", "变基":
		return "rebase"
	case "리팩토링", "리팩터링", "リファクタ", "リファクタリング", "重构", "重構":
		return "refactor"
	case "릴리스", "릴리즈", "リリース", "发布", "發布", "發佈":
		return "release"
	case "답변", "대답", "응답", "回答", "返答", "返信", "回复", "回覆", "답해", "답", "返事":
		return "reply"
	case "요청", "リクエスト", "请求", "請求":
		return "request"
	case "리뷰", "검토", "レビュー", "审查", "審查":
		return "review"
	case "실행", "돌려", "돌리", "돌렸", "돌렸어", "돌려봤어", "跑", "実行", "运行", "運行", "执行", "執行":
		return "run"
	case "존댓말", "경어", "敬語", "敬语":
		return "polite"
	case "세미콜론", "セミコロン", "分号", "分號":
		return "semicolon"
	case "하드코딩", "ハードコード", "ハードコーディング", "硬编码", "硬編碼", "写死", "寫死":
		return "hardcode"
	case "들여쓰기", "インデント", "缩进", "縮排":
		return "indent"
	case "변수", "変数", "变量", "變數":
		return "variable"
	case "라이브러리", "ライブラリ":
		return "library"
	case "서버", "サーバー", "サーバ", "服务器", "伺服器":
		return "server"
	case "요약", "要約", "总结", "總結":
		return "summary"
	case "태그", "タグ", "标签", "標籤":
		return "tag"
	case "테스트", "テスト", "测试", "測試":
		return "test"
	case "번역", "翻訳", "翻译", "翻譯":
		return "translate"
	case "타입", "类型", "類型", "型別":
		return "type"
	case "업데이트", "갱신", "更新", "アップデート":
		return "update"
	case "사용", "써", "쓰", "쓰지", "쓰고", "쓰라고", "썼어", "使用", "利用", "使", "用":
		return "use"
	case "사용자", "ユーザー", "ユーザ", "用户", "用戶", "使用者":
		return "user"
	case "버전", "バージョン", "版本":
		return "version"
	case "작성", "書", "写", "寫", "编写", "編寫", "撰寫":
		return "write"
	}
	return ""
}

// expandKanji returns the glossary term that kanji means when it is a whole token, as in 答えて, or "".
func expandKanji(kanji string) string {
	switch kanji {
	case "入", "付":
		return "追加"
	case "作":
		return "作成"
	case "直":
		return "修正"
	case "答":
		return "回答"
	case "型":
		return "类型"
	case "聞":
		return "許可"
	}
	return ""
}
